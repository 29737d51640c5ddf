import { useEffect, useRef } from 'preact/hooks';
import type { Command } from '../../../lib/features/index.ts';
import { runPath, useAddress } from '../../address.ts';
import { scriptInputs } from '../../api.ts';
import { Page, Tabs } from '../../parts/page.tsx';
import { Await } from '../../parts/states.tsx';
import { useDraft } from '../../use-draft.ts';
import { useLoad } from '../../use-load.ts';
import { COMMAND_NAMES } from '../runs.tsx';
import { formPath, NO_DRAFT, withClassesOf, withFile, withValues } from './draft.ts';
import { Estimate } from './estimate.tsx';
import { type Field, firstFault } from './field.ts';
import { FileDrop } from './file-drop.tsx';
import { asSent } from './file-reading.tsx';
import { FORMS } from './forms.ts';
import { Input } from './input.tsx';
import { SETTINGS, settingsFrom } from './settings.ts';
import { type Start, startFrom } from './start-from.ts';
import { useSettled } from './use-settled.ts';

const COMMANDS = Object.keys(FORMS) as Command[];

/** The inputs of a script as it is typed. While it does not parse, they stay as they were; the estimate says why. */
function useScriptInputs(script = ''): string[] {
  const [settled] = useSettled(script);
  const { data } = useLoad([settled], async () => (settled.trim() ? scriptInputs(settled) : ['input']));
  const last = useRef<string[]>([]);
  last.current = data ?? last.current;
  return last.current;
}

function RunForm({ command, path, start }: { command: Command; path: string; start: Start }) {
  const { go } = useAddress();
  const [draft, update] = useDraft(path, NO_DRAFT);
  const values = { ...start.values, ...draft.values };
  const files = Object.fromEntries(
    Object.entries(draft.files).map(([name, data]) => [name, data && asSent(data)]),
  );
  const state = { values, files, taught: start.taught, inputs: useScriptInputs(values.script) };
  const form = FORMS[command];
  const fields = form.fields(state);
  const request = firstFault([...fields, ...SETTINGS], values) ?? form.request(state);

  function fieldView(field: Field) {
    const { name, kind, columnsOf } = field;
    if (kind !== 'file') {
      const set = (value: string) => update((last) => withValues(last, { [name]: value }));
      return <Input key={name} field={field} value={values[name]} set={set} />;
    }
    const own = draft.files[name];
    return (
      <FileDrop
        key={name}
        field={field}
        data={own && columnsOf ? { ...draft.files[columnsOf], file: own.file } : own}
        standIn={values.rowsOf ? start.earlierRows : undefined}
        onChange={(data) => update((last) => withFile(last, name, data))}
        onRead={(report) => update((last) => withClassesOf(last, report, start.values))}
      />
    );
  }
  return (
    <div class="order">
      <div class="fields">
        <div class="about">
          <p class="quiet">{form.about}</p>
          <button
            type="button"
            disabled={Object.keys(draft.values).length === 0}
            onClick={() => update(() => NO_DRAFT)}
          >
            Reset the form
          </button>
        </div>
        {fields.map(fieldView)}
      </div>
      <div class="card fields estimate">
        <h2>Estimate</h2>
        <div>
          {typeof request === 'string' ? (
            <p class="quiet">{request} No model is called until you start.</p>
          ) : (
            <Estimate
              request={{ ...request, ...settingsFrom(values) }}
              onStart={(runId) => go(runPath(runId))}
            />
          )}
        </div>
        <details>
          <summary>Budget and models</summary>
          <div class="fields">
            <small>An empty field takes the configured default.</small>
            {SETTINGS.map(fieldView)}
          </div>
        </details>
      </div>
    </div>
  );
}

export function NewRun() {
  const { query } = useAddress();
  const { from, revision, row } = query;
  const command = COMMANDS.find((name) => name === query.command) ?? 'teach';
  const path = formPath(command, query);
  const start = useLoad([from, revision, row], () => startFrom(query));
  // Each tab leads back to the form as it was left, even one that started from an earlier run.
  const [left, updateLeft] = useDraft<Partial<Record<Command, string>>>('tabs', {});
  useEffect(() => updateLeft((last) => ({ ...last, [command]: path })), [path]);
  const tabs = COMMANDS.map((name) => ({
    name: COMMAND_NAMES[name],
    href: left[name] ?? formPath(name),
    on: name === command,
  }));
  const origin = from && (
    <>
      <span>
        From run <a href={runPath(from)}>{from}</a>
      </span>
      <a href={formPath(command)}>Use an empty form</a>
    </>
  );
  return (
    <Page title="New run" aside={origin}>
      <Tabs name="Kind of run" tabs={tabs} />
      <Await of={start} what="Loading">
        {(given) => <RunForm key={path} command={command} path={path} start={given} />}
      </Await>
    </Page>
  );
}
