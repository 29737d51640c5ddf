import { stringify } from 'csv-stringify/sync';

/** One small project, as each tool would export it. The last text has not been labelled. */
export const TICKETS = [
  { text: 'I was charged twice, 40 € each time', topic: 'billing', tags: ['billing', 'urgent'], stars: 1 },
  { text: 'The app crashes when I open "Reports"', topic: 'bug', tags: ['bug'], stars: 2 },
  { text: 'Where can I find last year’s invoices?', topic: 'billing', tags: ['billing'], stars: 4 },
  { text: 'Sync stops after a minute; please look', topic: 'bug', tags: ['bug', 'urgent'], stars: 2 },
  { text: 'Do you have an office in Zürich?' },
];

const TIME = '2025-03-04T10:15:00.000000Z';
export const jsonLines = (rows) => `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`;
const csv = (rows, options = {}) => stringify(rows, { header: true, ...options });

export const result = (name, type, value) => ({ id: 'r1', from_name: name, to_name: 'text', type, value });
export const choice = (name, ...choices) => result(name, 'choices', { choices });
export const annotation = (results, more = {}) => ({
  id: 7,
  completed_by: 1,
  result: results,
  was_cancelled: false,
  ground_truth: false,
  created_at: TIME,
  lead_time: 3.2,
  ...more,
});
export const task = (text, annotations, id = 1) => ({
  id,
  annotations,
  file_upload: '5d0c1f3a-customer_support_tickets_of_the_first_quarter.csv',
  drafts: [],
  predictions: [{ model_version: 'v1', result: [choice('about', 'billing')] }],
  data: { text },
  meta: {},
  created_at: TIME,
  project: 3,
});

/** A row of Label Studio's CSV and JSON-MIN exports. */
export const flatTask = (id, text, answers, annotator = 1) => ({
  annotation_id: answers ? id * 10 + annotator : '',
  annotator: answers ? annotator : '',
  created_at: answers ? TIME : '',
  id,
  lead_time: answers ? 3.2 : '',
  text,
  updated_at: answers ? TIME : '',
  ...answers,
});

/** Each export, given the answer to its one question: a class, a list of tags or a rating. */
export function exportsOf(answerOf) {
  const rows = TICKETS.map((ticket, index) => ({
    id: index + 1,
    text: ticket.text,
    answer: answerOf(ticket),
  }));
  const each = (write) => rows.map(({ id, text, answer }) => write(id, text, answer, [answer ?? []].flat()));
  const rated = typeof rows[0].answer === 'number';
  const flat = each((id, text, answer, all) => {
    const about = rated ? [{ rating: answer }] : all.length > 1 ? { choices: all } : all[0];
    return flatTask(id, text, answer && { about });
  });
  const python = (items) =>
    `[${items.map((item) => (rated && typeof item === 'number' ? item : `'${item}'`)).join(' ')}]`;
  const hub = (list) =>
    each((id, text, answer) => ({
      id: `rec-${id}`,
      status: answer ? 'completed' : 'pending',
      _server_id: `0b0f6f5e-52c1-4c7e-9d0a-00000000000${id}`,
      text,
      'about.responses': answer ? list([answer]) : null,
      'about.responses.users': answer ? list(['u1']) : null,
      'about.responses.status': answer ? list(['submitted']) : null,
      'about.suggestion': 'billing',
    }));
  const options = ['billing', 'bug', 'urgent'].map((id) => ({ id, text: id }));

  return {
    'label-studio.json': JSON.stringify(
      each((id, text, answer, all) => {
        const answered = rated ? result('about', 'rating', { rating: answer }) : choice('about', ...all);
        return task(text, answer ? [annotation([answered])] : [], id);
      }),
    ),
    'label-studio-min.json': JSON.stringify(flat, null, 2),
    'label-studio.csv': csv(flat, { columns: Object.keys(flat[0]).sort(), quoted_string: true }),
    'doccano.jsonl': jsonLines(
      each((id, text, _, all) => ({ id, text, label: all.map(String), Comments: [] })),
    ),
    'doccano.csv': csv(each((id, text, _, all) => ({ id, text, label: all.join('#'), Comments: '' }))),
    'doccano-fasttext.txt': each(
      (_id, text, _, all) => `${all.map((label) => `__label__${label}`).join(' ')} ${text} \n`,
    ).join(''),
    'argilla.json': JSON.stringify(
      each((id, text, answer) => ({
        id: `rec-${id}`,
        fields: { text },
        metadata: {},
        suggestions: { about: { value: 'billing', score: 0.5, agent: null } },
        responses: answer ? { about: [{ value: answer, user_id: 'u1' }] } : {},
        vectors: {},
        status: answer ? 'completed' : 'pending',
      })),
    ),
    'argilla-hub.jsonl': jsonLines(hub((items) => items)),
    'argilla-hub.csv': csv(hub(Array.isArray(rows[0].answer) ? JSON.stringify : python)),
    'argilla-1.jsonl': jsonLines(
      each((_, text, answer) => ({
        text,
        about: answer ? [{ user_id: 'u1', value: answer, status: 'submitted' }] : [],
        'about-suggestion': 'billing',
        'about-suggestion-metadata': { type: null, score: null, agent: null },
        external_id: null,
      })),
    ),
    'prodigy.jsonl': jsonLines(
      each((id, text, answer, accept) => ({
        text,
        _input_hash: -id,
        _task_hash: id,
        options: rated ? [1, 2, 3, 4, 5].map((id) => ({ id, text: `${id} stars` })) : options,
        _view_id: 'choice',
        accept,
        answer: answer ? 'accept' : 'ignore',
      })),
    ),
  };
}

export const QUALTRICS = [
  ['StartDate', 'EndDate', 'Status', 'Progress', 'ResponseId', 'UserLanguage', 'Q1', 'Q2'],
  [
    'Start Date',
    'End Date',
    'Response Type',
    'Progress',
    'Response ID',
    'User Language',
    'Feedback',
    'Topic',
  ],
  ['startDate', 'endDate', 'status', 'progress', '_recordId', 'userLanguage', 'QID1_TEXT', 'QID2'].map((id) =>
    JSON.stringify({ ImportId: id }),
  ),
  ...TICKETS.map(({ text, topic = '' }, index) => [
    `2025-03-0${index + 1} 10:15:00`,
    `2025-03-0${index + 1} 10:19:00`,
    'IP Address',
    '100',
    `R_2fQk81LmXw0aZp${index}`,
    'EN',
    text,
    topic,
  ]),
];
