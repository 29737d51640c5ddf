import type { RunSummary } from '../../../lib/client/read.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { counted } from '../../../lib/text/layout.ts';
import { useAddress } from '../../address.ts';
import { api, stepsFileText } from '../../api.ts';
import { save } from '../../parts/marks.tsx';
import { Scroll, Section } from '../../parts/page.tsx';
import { Empty, Failure, Notice } from '../../parts/states.tsx';
import { updateDraft, useDraft } from '../../use-draft.ts';
import { useAction, useLoad } from '../../use-load.ts';
import { formPath, NO_DRAFT, withValues } from '../new-run/draft.ts';
import { Input } from '../new-run/input.tsx';
import { modelsOf } from '../new-run/settings.ts';
import { Diff } from './diff.tsx';
import { asStepsFile, type Edit, edited, procedureOf } from './procedure.ts';
import { Publish } from './publish.tsx';
import { ScoreEdit } from './score-edit.tsx';
import { TryText } from './try-text.tsx';

interface Props<Subject> {
  run: RunSummary;
  result: TeachResult & { subject: Subject };
}

/** The models with which to go on from a teaching, once it has ended. */
function useModels({ runId, status }: RunSummary) {
  const { data, error, reload } = useLoad([runId], () => api.settings(runId));
  return {
    models: data && status !== 'running' ? modelsOf(data) : undefined,
    failure: error !== undefined && <Failure error={error} retry={reload} />,
  };
}

export function TaughtScript({ run, result: { steps: script } }: Props<'script'>) {
  const { models, failure } = useModels(run);
  const actions = (
    <>
      <button type="button" onClick={() => save('script.lwt', `${script}\n`)}>
        Download
      </button>
      <a class="button" href={formPath('script run', { from: run.runId })}>
        Run it
      </a>
    </>
  );
  return (
    <Section title="Taught script" aside={actions}>
      <Scroll look="card text steps code">{script}</Scroll>
      {failure}
      {models && (
        <Publish runId={run.runId} what="the script" content={{ script: script ?? '', ...models }} />
      )}
    </Section>
  );
}

function Editor({ edit, set }: { edit: Edit; set(edit: Edit): void }) {
  return (
    <div class="fields editor">
      <Input
        field={{ name: 'steps', label: 'Steps', kind: 'lines' }}
        value={edit.steps}
        set={(steps) => set({ ...edit, steps })}
      />
      <Input
        field={{ name: 'atOnce', label: 'Answer at once, without reasoning', kind: 'check' }}
        value={edit.atOnce ? 'yes' : ''}
        set={(value) => set({ ...edit, atOnce: !!value })}
      />
    </div>
  );
}

/** The steps, with all that can be done with them. After an edit, each action takes the edited ones. */
export function TaughtSteps({ run, result }: Props<'steps'>) {
  const { runId } = run;
  const { go } = useAddress();
  const { models, failure } = useModels(run);
  const { error, act } = useAction();
  const taught = procedureOf(result);
  const [edit, update] = useDraft<Edit | null>(`edit ${runId}`, null);
  const procedure = edit ? edited(taught, edit) : taught;
  const { steps, atOnce, examples, threshold } = procedure;
  const isChanged = procedure !== taught;

  const download = async () => save('steps.json', await stepsFileText(asStepsFile(procedure)));
  const classifyEdited = () => {
    const path = formPath('classify', { from: runId, edited: 'yes' });
    updateDraft(path, NO_DRAFT, (last) => withValues(last, { steps, atOnce: atOnce ? 'yes' : '' }));
    go(path);
  };
  // A procedure with no steps answers at once, and adding some should not change that unasked.
  const beginning = { steps, atOnce: atOnce || steps === '' };
  const actions = (
    <>
      {models && (
        <button type="button" onClick={() => update(() => (edit ? null : beginning))}>
          {edit ? 'Discard the edit' : 'Edit'}
        </button>
      )}
      <button type="button" onClick={() => act(download)}>
        Download
      </button>
      {isChanged ? (
        <button type="button" onClick={classifyEdited}>
          Classify a file
        </button>
      ) : (
        <a class="button" href={formPath('classify', { from: runId })}>
          Classify a file
        </a>
      )}
    </>
  );
  return (
    <>
      <div class="columns">
        <Section title={isChanged ? 'Edited steps' : 'Taught steps'} aside={actions}>
          {error !== undefined && <Failure error={error} />}
          {edit && <Editor edit={edit} set={(next) => update(() => next)} />}
          {!edit && steps && <Scroll look="card text steps">{steps}</Scroll>}
          {!edit && !steps && (
            <Empty
              title={examples ? 'No steps: the examples alone' : 'No steps: the plain prompt did best'}
            />
          )}
          {examples && (
            <p class="quiet small">
              {examples.show} of {counted(examples.rows.length, 'training row')} are shown before each text.
              The download holds them all.
            </p>
          )}
          {taught.threshold && !threshold && (
            <Notice tone="warn">
              The threshold was set for the taught steps, so the edited ones have none.
            </Notice>
          )}
          {steps !== taught.steps && (
            <details class="folded">
              <summary>What changed</summary>
              <Diff before={taught.steps} after={steps} />
            </details>
          )}
          {failure}
          {models && (
            <Publish
              runId={runId}
              what={isChanged ? 'the edited steps' : 'the taught steps'}
              content={{ steps: asStepsFile(procedure), ...models }}
              hasThreshold={!!threshold}
            />
          )}
        </Section>
        {models && <TryText runId={runId} procedure={procedure} models={models} />}
      </div>
      {models && isChanged && (
        <ScoreEdit runId={runId} result={result} procedure={procedure} models={models} />
      )}
    </>
  );
}
