import { useState } from 'preact/hooks';
import type { ProcedureSummary, PublishRequest } from '../../../lib/features/serving/schemas.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { api } from '../../api.ts';
import { Quoted } from '../../parts/page.tsx';
import { Failure, Notice } from '../../parts/states.tsx';
import { useDraft } from '../../use-draft.ts';
import { useAction, useLoad } from '../../use-load.ts';
import { type Field, firstFault, number, text, type Values } from '../new-run/field.ts';
import { Input } from '../new-run/input.tsx';
import { UNSURE, unsureFrom } from '../new-run/settings.ts';

const FIELDS: Field[] = [
  { name: 'name', label: 'Name', hint: 'Letters, digits, hyphens and underscores.' },
  {
    name: 'daily',
    label: 'Daily budget, $',
    kind: 'money',
    range: [0, 1e6],
    hint: 'Optional. It answers no more that day once this is spent.',
  },
];

function Published({ name, version, dailyBudget, warnings }: ProcedureSummary & { warnings: string[] }) {
  return (
    <>
      <Notice tone="good">{`Version ${version} of ${name} now answers, for up to ${formatUsd(dailyBudget)} a day.`}</Notice>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      <Quoted
        name="To ask it"
        text={`POST ${location.origin}/v1/procedures/${name}/answers\n{"input": "…"}`}
        code
      />
    </>
  );
}

interface Props {
  runId: string;
  /** As in "the edited steps". */
  what: string;
  content: PublishRequest;
  hasThreshold?: boolean;
}

export function Publish({ runId, what, content, hasThreshold }: Props) {
  const [values, update] = useDraft<Values>(`publish ${runId}`, {});
  const [published, setPublished] = useState<Parameters<typeof Published>[0]>();
  const known = useLoad([published], () => api.listProcedures());
  const { busy, error, act } = useAction();
  const fields = hasThreshold ? [...FIELDS, UNSURE] : FIELDS;
  const name = text(values.name) ?? '';
  const taken = known.data?.procedures.find((procedure) => procedure.name === name);
  const publish = async () => {
    setPublished(undefined);
    const unsure = hasThreshold ? unsureFrom(values) : undefined;
    setPublished(await api.putProcedure(name, { ...content, unsure, dailyBudget: number(values.daily) }));
  };
  return (
    <details class="folded">
      <summary>Publish as a procedure</summary>
      <form
        class="fields"
        onSubmit={(event) => {
          event.preventDefault();
          void act(publish);
        }}
      >
        <p class="quiet small">
          Stores {what} under a name, by which a program can ask for one answer at a time.
        </p>
        {fields.map((field) => (
          <Input
            key={field.name}
            field={field}
            value={values[field.name]}
            set={(value) => update((last) => ({ ...last, [field.name]: value }))}
          />
        ))}
        {taken && (
          <p class="small">
            Version {taken.version} of {name} answers now. Publishing puts {what} in its place.
          </p>
        )}
        <div>
          <button
            type="submit"
            class="primary"
            disabled={busy || !/\w/.test(name) || !!firstFault(fields, values)}
          >
            {taken ? 'Publish a new version' : 'Publish'}
          </button>
        </div>
      </form>
      <div aria-live="polite">
        {error !== undefined && <Failure error={error} />}
        {published && <Published {...published} />}
      </div>
    </details>
  );
}
