import { type Command, InvalidArgumentError, Option } from 'commander';

export interface GlobalFlags {
  remote?: string;
}

export interface ModelFlags extends GlobalFlags {
  teacher?: string;
  student?: string;
  budget?: number;
  price?: string[];
  concurrency?: number;
  cache: boolean;
  flex?: boolean;
  dryRun?: boolean;
}

export interface ColumnFlags {
  textColumn?: string[];
  labelColumn?: string;
  header?: boolean;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function dollars(text: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text) ? Number(text.replace('$', '')) : Number.NaN;
  if (amount <= 1_000_000) return amount;
  throw new InvalidArgumentError('Give dollars as a number from 0 to 1000000, such as 2.50.');
}

export function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (value >= 0.5 && value <= 0.999) return value;
  throw new InvalidArgumentError('Give a share from 0.5 to 0.999, such as 0.95 or 95%.');
}

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

export const concurrencyOption = (command: Command): Command =>
  command.option('--concurrency <n>', 'model calls in flight at once (default: 16)', wholeNumber(1, 1024));

export function modelOptions(command: Command, { alwaysAfresh = false } = {}): Command {
  command
    .optionsGroup('Models and money:')
    .option('--teacher <model>', 'the strong model, which also plans')
    .option('--student <model>', "the cheap model, which also runs a script's steps")
    .option('--budget <usd>', 'the most that the models may cost (default: 5)', dollars)
    .option('--price <model=in/out>', 'dollars per million tokens; repeatable', repeated)
    .option('--flex', "use OpenAI's flex tier: half the price, and slower");
  if (!alwaysAfresh) command.option('--no-cache', "ask afresh rather than reuse other runs' replies");
  return concurrencyOption(command).option(
    '--dry-run',
    'print the likely and the worst cost, and call nothing',
  );
}

export function columnOptions(command: Command): Command {
  return command
    .optionsGroup('Reading the file:')
    .option('--text-column <name>', 'a column that the model sees, by name or position; repeatable', repeated)
    .option('--label-column <name>', 'the column of labels')
    .option('--header', 'the first row names the columns')
    .option('--no-header', 'the first row is data');
}

export function shapeOptions(command: Command): Command {
  return command
    .option('--multi-label', 'the answer is any number of the classes')
    .option('--scale <1..5>', 'the answer is a grade from the first number to the second')
    .addOption(
      new Option('--schema <file>', 'the answer is the fields of this JSON Schema').conflicts([
        'labels',
        'classes',
      ]),
    );
}

export function classOptions(command: Command): Command {
  command
    .addOption(
      new Option('--steps <file>', 'steps from teach --out').conflicts(['labels', 'classes', 'task']),
    )
    .addOption(new Option('--labels <a,b,c>', 'the classes').conflicts('classes'))
    .option('--classes <file>', 'the classes and their descriptions, as YAML, JSON or a table')
    .option('--task <text>', 'what to decide, in a sentence');
  return shapeOptions(command);
}

export function teachingOptions(command: Command): Command {
  return command
    .option('--seed <n>', 'decides the order in which rows are tried (default: 0)', wholeNumber(0, 2 ** 32))
    .option(
      '--attempts <n>',
      'revisions to try on one hard example (default: 2 for proven steps, else 5)',
      wholeNumber(1, 20),
    )
    .option('--passes <n>', 'the most passes over fresh errors (default: 4)', wholeNumber(0, 10))
    .option('--validation-rows <n>', 'the most rows to set aside for validation', wholeNumber(1, 5000))
    .option('--no-checking', 'do not score candidates on earlier hard examples');
}

export interface TeachingFlags {
  task?: string;
  from?: string;
  out?: string;
  seed?: number;
  attempts?: number;
  passes?: number;
  validationRows?: number;
  checking: boolean;
}

export const teachingFrom = ({ seed, attempts, passes, validationRows, checking }: TeachingFlags) => ({
  seed,
  attempts,
  passes,
  validationRows,
  checking,
});

export const fileFrom = (file: string, { textColumn, labelColumn, header }: ColumnFlags) => ({
  file,
  textColumns: textColumn,
  labelColumn,
  header,
});
