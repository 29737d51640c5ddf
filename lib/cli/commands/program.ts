import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { printable } from '../../text/format.ts';
import {
  classOptions,
  columnOptions,
  concurrencyOption,
  dollars,
  modelOptions,
  repeated,
  shapeOptions,
  share,
  teachingOptions,
  wholeNumber,
} from '../options.ts';
import type { Outcome } from '../outcome.ts';

/** Each command loads its code when it runs, so that `--help` and the checks start at once. */
export function buildProgram(report: (outcome: Outcome) => void): Command {
  const act =
    <A extends unknown[]>(load: () => Promise<(...args: A) => Promise<Outcome>>) =>
    async (...given: unknown[]) => {
      const command = given.at(-1) as Command;
      report(await (await load())(...([...command.processedArgs, command.optsWithGlobals()] as A)));
    };

  const program = new Command('thinksteps')
    .description('A strong model writes a procedure once; a cheap model follows it many times.')
    .version(
      createRequire(import.meta.url)('thinksteps/package.json').version,
      '--version',
      'print the version',
    )
    .option('--json', 'print one JSON object on standard output, also on failure')
    .option('--remote <url>', "use a deployment's API, with your AWS credentials, rather than this machine")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  const teach = program
    .command('teach')
    .description('find the steps and examples with which a cheap model labels a file best')
    .argument('<train>', 'a file of texts and their labels')
    .option('--task <text>', 'what to decide, in a sentence')
    .option('--classes <file>', 'the classes and their descriptions, as YAML, JSON or a table');
  shapeOptions(teach)
    .addOption(
      new Option('--method <name>', 'prts is the paper exactly (default: proven)').choices([
        'proven',
        'prts',
      ]),
    )
    .option('--from <file>', 'start from this steps file, and keep it unless it is beaten')
    .option('--validation <file>', 'labelled rows on which to choose, in place of some set aside')
    .option('--target <accuracy>', 'find the confidence above which answers are right this often', share)
    .option('--examples <n>', 'similar rows to show before each text (default: 6)', wholeNumber(0, 50))
    .option('--no-examples', 'keep the training rows out of the steps file')
    .option('--embedder <model>', 'find similar rows by this model, and not by their spelling')
    .option('--no-steps', 'teach with examples alone, and call no teacher')
    .option('--no-reasoning', 'try only answering at once')
    .option('--test <file>', 'labelled rows on which to compare before with after')
    .option('--out <file>', 'write the steps here, for classify --steps')
    .option(
      '--per-class <n>',
      'the most rows of a class to learn from (default: all; with prts, 50)',
      wholeNumber(1, 1000),
    );
  modelOptions(columnOptions(teachingOptions(teach))).action(
    act(async () => (await import('./teach.ts')).teach),
  );

  const classify = program
    .command('classify')
    .description('label each row of a file, and score the result if the file has labels')
    .argument('<file>', 'a file of texts');
  classOptions(classify)
    .option('--confidence', 'add the columns confidence and answered_by')
    .addOption(
      new Option(
        '--unsure <who>',
        "send rows under the steps' threshold to the teacher, or leave them blank",
      ).choices(['teacher', 'blank']),
    )
    .option('--reasoning', "add the student's reasoning as a column")
    .option('--batch-api', "use the provider's Batch API: half the price, and up to a day")
    .option('--out <file>', 'write the rows with their predictions (.csv, .tsv, .xlsx, .jsonl or .json)');
  modelOptions(columnOptions(classify)).action(act(async () => (await import('./classify.ts')).classify));

  const pick = program
    .command('pick')
    .description('pick the rows of an unlabelled file that are most worth labelling')
    .argument('<file>', 'a file of texts');
  classOptions(pick)
    .option('--count <n>', 'how many rows (default: 5 a class, and at least 30)', wholeNumber(1, 5000))
    .option('--samples <n>', 'how often the student is asked about each row (default: 5)', wholeNumber(2, 20))
    .option('--teacher-labels', 'have the teacher label them; they are marked model-labelled')
    .option('--out <file>', 'write them here, for a person to label and teach to take', 'to-label.csv');
  modelOptions(columnOptions(pick)).action(act(async () => (await import('./pick.ts')).pick));

  program
    .command('steps')
    .description('take taught steps elsewhere')
    .command('export')
    .description('print exactly the messages that classify sends')
    .argument('<file>', 'steps from teach --out')
    .addOption(
      new Option('--format <name>', 'a plain prompt, or a promptfoo config')
        .choices(['prompt', 'promptfoo'])
        .default('prompt'),
    )
    .option('--student <model>', 'the model that the promptfoo config names')
    .option('--text <text>', 'fill in this text and its examples; repeatable for promptfoo', repeated)
    .action(act(async () => (await import('./steps-export.ts')).exportSteps));

  const solve = program
    .command('solve')
    .description('have a planner write a script of small calls for a query, and run it')
    .argument('[query]', 'the problem, or with --input-file the question about that file')
    .option('--input-file <file>', 'read the problem, or the document that it is about, from this file')
    .option(
      '--task <name|file>',
      'reviews, keywords, sorting, intersection, arithmetic, large-digits or a task file',
    )
    .addOption(new Option('--method <name>', 'knot is the paper exactly').choices(['default', 'knot']))
    .option('--save <file>', 'write the script here, for script run');
  modelOptions(solve).action(act(async () => (await import('./solve.ts')).solve));

  const script = program.command('script').description('check, compile, run or teach an LWT script');
  script
    .command('check')
    .description('parse a script and describe its graph')
    .argument('<file>')
    .option('--graph', 'print the graph as Mermaid')
    .action(act(async () => (await import('./script-check.ts')).check));
  script
    .command('compile')
    .description('print the state machine that runs a script')
    .argument('<file>')
    .action(act(async () => (await import('./script-compile.ts')).compile));
  const run = script
    .command('run')
    .description('run a script on one input or on each row of a file, with no planner')
    .argument('<file>')
    .addOption(new Option('--input <text>', 'the value of {(input)}').conflicts('rows'))
    .addOption(
      new Option('--input-file <file>', 'read {(input)} from this file').conflicts(['input', 'rows']),
    )
    .option('--rows <file>', 'a file whose columns are the inputs')
    .option('--set <name=value>', 'the value of {(name)}; repeatable', repeated)
    .option('--out <file>', 'with --rows, write the rows with their outputs');
  modelOptions(columnOptions(run)).action(act(async () => (await import('./script-run.ts')).run));

  const teachScript = script
    .command('teach')
    .description('have a teacher write and revise one script for a file of queries and answers')
    .argument('<train>', 'a file of queries and their answers')
    .option('--task <text>', 'what a query asks for, in a sentence')
    .option('--problem <name>', 'read and score the file as one of the six built-in problems')
    .option('--multi-label', 'answers are tags, in any order (default: judged from the file)')
    .option('--no-multi-label', 'the order of a list counts')
    .option('--from <file>', 'start from this script')
    .option('--out <file>', 'write the script here, for script run');
  modelOptions(columnOptions(teachingOptions(teachScript))).action(
    act(async () => (await import('./script-teach.ts')).teach),
  );

  const experiment = program
    .command('experiment')
    .description('run data sets × methods × models × repeats under one budget')
    .argument('<file>', 'the experiment, as YAML')
    .option(
      '--baseline <run|file>',
      'fail, with exit status 4, on a significant drop from this earlier run (an outage gives 1)',
    )
    .option('--save-baseline <file>', "write each row's hash and score here, to commit for --baseline")
    .option(
      '--out <file>',
      'write a report (.html, .md, .tex, .csv, .json or JUnit .xml); repeatable',
      repeated,
    );
  modelOptions(experiment).action(act(async () => (await import('./experiment.ts')).experiment));

  const data = program.command('data').description('look at a data file');
  columnOptions(
    shapeOptions(
      data.command('check').description('show how a file is read; no model is called').argument('<file>'),
    ),
  ).action(act(async () => (await import('./data.ts')).check));

  program
    .command('serve-helper', { hidden: true })
    .action(act(async () => (await import('./serve-helper.ts')).serveHelper));

  program
    .command('models')
    .description('try the models before a run')
    .command('check')
    .description('send one small request to each model, and say what it can do or what to change')
    .argument(
      '[models...]',
      "names such as ollama/qwen3 (default: the teacher, the student and the config's)",
    )
    .option('--teacher <model>', 'check this model as a teacher')
    .option('--student <model>', 'check this model as a student')
    .option('--price <model=in/out>', 'dollars per million tokens; repeatable', repeated)
    .action(act(async () => (await import('./models.ts')).check));

  const runs = program.command('runs').description('list, show, resume, cancel, export or delete runs');
  const commands = () => import('./runs.ts');
  const onRun = (name: string, description: string) =>
    runs.command(name).description(description).argument('<id>');
  runs
    .command('list')
    .description('the runs, newest first')
    .option('--limit <n>', 'how many', wholeNumber(1, 1e6), 100)
    .option('--after <id>', 'start with the run before this one')
    .action(act(async () => (await commands()).list));
  onRun('show', "a run's events, result and cost").action(act(async () => (await commands()).show));
  concurrencyOption(onRun('resume', 'carry on from where a run ended, paying for nothing twice'))
    .option('--budget <usd>', 'the new total, including what is spent', dollars)
    .option('--failed', 'also try again the rows that failed')
    .option('--out <file>', 'write the result here (default: where the run was to write it)', repeated)
    .action(act(async () => (await commands()).resume));
  onRun('cancel', 'stop a run and its spending').action(act(async () => (await commands()).cancel));
  onRun('export', "write a run's steps, script, rows or report to a file")
    .requiredOption('--out <file>', 'where to write')
    .action(act(async () => (await commands()).exportRun));
  onRun('delete', 'remove a run that has ended, with its text').action(
    act(async () => (await commands()).remove),
  );

  const procedures = program
    .command('procedures')
    .description('keep steps or a script under a name, to answer one input at a time over HTTP');
  const procedureCommands = () => import('./procedures.ts');
  const onProcedure = (name: string, description: string) =>
    procedures.command(name).description(description).argument('<name>');
  const version = wholeNumber(1, 999_999_999);
  onProcedure('publish', 'store a new version, which answers from now on')
    .argument('<file>', 'steps from teach --out, or a script')
    .option('--daily-budget <usd>', 'the most that its answers may cost in a day (at first: 5)', dollars)
    .option('--student <model>', 'the model that answers')
    .option('--teacher <model>', 'the model for --unsure teacher, or for steps of a script that name it')
    .option('--price <model=in/out>', 'dollars per million tokens; repeatable', repeated)
    .addOption(
      new Option('--unsure <who>', "who answers under the steps' threshold").choices(['teacher', 'blank']),
    )
    .option('--no-confidence', 'give answers no confidence')
    .action(act(async () => (await procedureCommands()).publish));
  procedures
    .command('list')
    .description('the procedures, each with the version that answers')
    .action(act(async () => (await procedureCommands()).list));
  onProcedure('show', "a procedure's versions and today's spending")
    .argument('[version]', 'print this version instead', version)
    .action(act(async () => (await procedureCommands()).show));
  onProcedure('rollback', 'answer with another version')
    .argument('[version]', 'default: the one before', version)
    .action(act(async () => (await procedureCommands()).rollBack));
  onProcedure('delete', 'remove a procedure, with its versions and kept answers').action(
    act(async () => (await procedureCommands()).remove),
  );

  const schedules = program
    .command('schedules')
    .description('run experiments every night, against a baseline');
  const scheduleCommands = () => import('./schedules.ts');
  const onSchedule = (name: string, description: string) =>
    schedules.command(name).description(description).argument('<name>');

  const add = schedules
    .command('add')
    .description('add or replace a schedule, with a copy of its data')
    .argument('<file>', 'an experiment with schedule: { cron, timeZone }')
    .option('--name <name>', "the schedule's name (default: the experiment's)");
  modelOptions(add, { alwaysAfresh: true }).action(act(async () => (await scheduleCommands()).add));
  schedules
    .command('list')
    .description('the schedules, each with its last night')
    .action(act(async () => (await scheduleCommands()).list));
  onSchedule('show', "a schedule's baseline and recent nights").action(
    act(async () => (await scheduleCommands()).show),
  );
  onSchedule('pin', 'compare later nights with this run')
    .argument('<run>', 'an experiment that succeeded')
    .action(act(async () => (await scheduleCommands()).pin));
  onSchedule('remove', 'remove a schedule and its copy of the data; its runs stay').action(
    act(async () => (await scheduleCommands()).remove),
  );

  program
    .command('serve')
    .description('serve the API, /openapi.json and the console, to this machine only')
    .option('--port <n>', '0 takes any free port', wholeNumber(0, 65_535), 8484)
    .action(act(async () => (await import('./serve.ts')).serve));
  program
    .command('smoke')
    .description('prove that the deployment at --remote works, with two model calls')
    .option('--student <model>', "the model to call (default: the deployment's)")
    .action(act(async () => (await import('./smoke.ts')).smoke));

  return program;
}
