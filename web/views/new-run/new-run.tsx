import { useId, useState } from 'preact/hooks';
import { counted } from '../../../lib/text/layout.ts';
import { searchOf, useAddress } from '../../address.ts';
import { api } from '../../api.ts';
import { Page, Tabs } from '../../parts/page.tsx';
import { Await } from '../../parts/states.tsx';
import { useLoad } from '../../use-load.ts';
import { COMMAND_NAMES } from '../runs.tsx';
import { Estimate } from './estimate.tsx';
import type { Field, Values } from './field.ts';
import { FileDrop } from './file-drop.tsx';
import { type Command, type Files, FORMS, SETTINGS, settingsOf } from './forms.ts';
import { shapeFrom, shapeValues } from './shape.ts';

const COMMANDS = Object.keys(FORMS) as Command[];

function Input({ field, value = '', set }: { field: Field; value?: string; set(value: string): void }) {
  const { kind, label, hint } = field;
  const id = useId();
  if (kind === 'check') {
    return (
      <label class="inline">
        <input type="checkbox" checked={!!value} onChange={() => set(value ? '' : 'yes')} /> {label}
      </label>
    );
  }
  const common = {
    id,
    'aria-describedby': hint && `${id}-hint`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {typeof kind === 'object' ? (
        <select {...common} value={value || kind[0]}>
          {kind.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : kind === 'lines' || kind === 'code' ? (
        <textarea {...common} value={value} class={kind} rows={kind === 'code' ? 12 : 4} spellcheck={false} />
      ) : (
        <input {...common} value={value} inputMode={kind === 'number' ? 'decimal' : undefined} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

function RunForm({ command, initial }: { command: Command; initial: Values }) {
  const [values, setValues] = useState(initial);
  const [files, setFiles] = useState<Files>({});
  const form = FORMS[command];
  const request = form.request(values, files);
  const shape = shapeFrom(values);
  const fieldView = (field: Field) =>
    field.kind === 'file' ? (
      <FileDrop
        key={field.name}
        field={field}
        data={files[field.name]}
        shape={typeof shape === 'string' ? {} : shape}
        onChange={(data) => setFiles((last) => ({ ...last, [field.name]: data }))}
        onRead={({ labels }) =>
          setValues((last) => ({ ...last, labels: last.labels || Object.keys(labels).join('\n') }))
        }
      />
    ) : (
      <Input
        key={field.name}
        field={field}
        value={values[field.name]}
        set={(value) => setValues((last) => ({ ...last, [field.name]: value }))}
      />
    );
  return (
    <div class="order">
      <div class="fields">
        <p class="quiet">{form.about}</p>
        {form.fields(values, files).map(fieldView)}
      </div>
      <div class="card fields estimate">
        <h2>Estimate</h2>
        <div>
          {typeof request === 'string' ? (
            <p class="quiet">{request} No model is called until you start.</p>
          ) : (
            <Estimate request={{ ...request, ...settingsOf(values) }} />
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

/** What an earlier run taught or ran, as a form's values. */
async function valuesFrom({ from, revision, row }: Values): Promise<Values> {
  if (!from) return {};
  const { result, models } = await api.get(from);
  const { student } = models;
  if (result.kind !== 'teach') {
    const { script, inputs } = await api.graph(from, {
      revision: revision ? Number(revision) : undefined,
      row,
    });
    const named = Object.entries(inputs).map(([name, value]) => [`input:${name}`, value]);
    return { student, script: script?.replace(/^```.*\n?/gm, ''), ...Object.fromEntries(named) };
  }
  const steps = result.steps ?? '';
  if (result.subject === 'script') return { student, script: steps };
  const { task, labels, descriptions, atOnce, examples, dateOrder, inputColumns } = result;
  const taught = JSON.stringify({ descriptions, atOnce, examples, dateOrder, inputColumns });
  const shown =
    examples &&
    `${examples.show} of the run's ${counted(examples.rows.length, 'example')} are shown with each row.`;
  return { student, task, steps, labels: labels.join('\n'), ...shapeValues(result), taught, shown };
}

export function NewRun() {
  const { query } = useAddress();
  const command = COMMANDS.find((name) => name === query.command) ?? 'teach';
  const initial = useLoad([query.from, query.revision, query.row], () => valuesFrom(query));
  const tabs = COMMANDS.map((name) => ({
    name: COMMAND_NAMES[name],
    href: `/new${searchOf({ command: name })}`,
    on: name === command,
  }));
  return (
    <Page title="New run">
      <Tabs name="Kind of run" tabs={tabs} />
      <Await of={initial} what="Loading">
        {(values) => <RunForm key={command} command={command} initial={values} />}
      </Await>
    </Page>
  );
}
