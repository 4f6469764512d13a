import { basename } from 'node:path';
import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import type { JsonLine } from '../../../base/lines';
import { code, listOf, plural } from '../../../base/text';
import { readReplyFiles } from '../saved';
import type { SavedReplies, SavedReply, SuiteChoice } from '../suite';
import { FORMAT_SENSITIVITY, isCategory, isMultiTurnOrAgentic } from './categories';
import { questionsOf } from './choice';
import type { Data, BfclRow } from './data';
import { DOTTED, promptedForm, type Form } from './forms';
import { CONFIGURATIONS, type Configuration } from './prompt';
import { BfclQuestion } from './question';
import { commonForm, PROMPTED } from './result-form';
import { isResult, savedIn } from './saved-row';

interface Found extends Omit<SavedReply, 'question'> {
  line: JsonLine;
  row: BfclRow;
  configuration?: Configuration;
}

/** The ids of the rows that cannot be judged. */
interface LeftOut {
  notRun: string[];
  unchosen: string[];
  notInV4: string[];
}

const FORMAT_SENSITIVITY_ID = /^format_sensitivity_\d+:([^:]+):(.+)$/;
/** Categories of V3 that ran the calls, or that V4 dropped for another reason. */
const RETIRED = /^(?:exec_|rest_|sql_|chatable_)/;

export function readBfclReplies(data: Data, files: readonly string[], choice: SuiteChoice): SavedReplies {
  const leftOut: LeftOut = { notRun: [], unchosen: [], notInV4: [] };
  const { byFile, cuts, lost } = readReplyFiles(files, (line, file) => find(data, file, line, choice, leftOut));
  const found = byFile.flat();
  const notes = [...cuts, ...notesOn(leftOut)];
  if (found.length === 0) {
    const wanted = choice.categories ? ` in ${listOf(choice.categories.map(code), 'or')}` : '';
    throw new InputError(
      [`There is no reply to judge${wanted} in ${listOf(files.map(displayPath))}.`, ...notes].join(' '),
    );
  }

  const plain = choice.prompted ? PROMPTED : DOTTED;
  const formOf = (rows: Found[]): Form | undefined =>
    commonForm(rows.filter(({ line, configuration }) => isResult(line) && !configuration));
  const saved = byFile.flatMap((rows) => {
    const resultForm = formOf(rows) ?? formOf(found) ?? plain;
    return rows.map(({ line, row, configuration, ...held }): SavedReply => {
      if (configuration)
        return { ...held, question: new BfclQuestion(row, promptedForm(configuration), configuration.name) };
      if (isResult(line)) return { ...held, question: new BfclQuestion(row, resultForm) };
      return { ...held, question: new BfclQuestion(row, held.reply.calls.length > 0 ? DOTTED : plain) };
    });
  });
  const categories = [...new Set(saved.map(({ question }) => question.entry.category))];
  return { saved, questions: questionsOf(data, { ...choice, categories }), lost, notes };
}

function find(data: Data, file: string, line: JsonLine, choice: SuiteChoice, leftOut: LeftOut): Found | undefined {
  const { id: written } = line.row;
  if (typeof written !== 'string') {
    const hint = line.row.accuracy === undefined ? '' : ' This is a score file: give the result file instead.';
    throw line.errorAt(`This row has no \`id\`.${hint}`);
  }
  const [, variant, caseId = written] = FORMAT_SENSITIVITY_ID.exec(written) ?? [];
  const id = caseId.replace(/^simple_(?=\d)/, 'simple_python_').replace(/^java(?:script)?_/, 'simple_$&');
  const category = id.replace(/_[\d-]+$/, '');

  if (isMultiTurnOrAgentic(id) || RETIRED.test(id)) {
    leftOut.notRun.push(written);
    return undefined;
  }
  const unknown = (): InputError => line.errorAt(`BFCL V4 has no case ${code(written)}.`);
  if (!isCategory(category)) throw unknown();
  if (choice.categories?.includes(variant ? FORMAT_SENSITIVITY : category) === false) {
    leftOut.unchosen.push(written);
    return undefined;
  }

  const row = data.rows(category).get(id);
  if (!row) {
    if (!isResult(line) || basename(file).startsWith('BFCL_v4_')) throw unknown();
    leftOut.notInV4.push(written);
    return undefined;
  }
  const configuration = variant ? CONFIGURATIONS.find((each) => upstreamName(each) === variant) : undefined;
  if (variant && !configuration) throw line.errorAt(`Format sensitivity has no configuration ${code(variant)}.`);
  return { line, row, configuration, ...savedIn(line) };
}

/** A configuration as the ids in BFCL's result files spell it. */
function upstreamName({ reply, isTagged, docs, layout, wording }: Configuration): string {
  const tag = isTagged ? 'True' : 'False';
  return `ret_fmt=${reply.replace('-', '_')}&tool_call_tag=${tag}&func_doc_fmt=${docs}&prompt_fmt=${layout}&style=${wording}`;
}

function notesOn({ notRun, unchosen, notInV4 }: LeftOut): string[] {
  const note = (ids: string[], sentence: (rows: string, named: string) => string): string[] =>
    ids.length > 0 ? [sentence(plural(ids.length, 'row'), listOf(ids.map(code)))] : [];
  return [
    ...note(notRun, (rows) => `Left out ${rows} of multi-turn, agentic or retired categories.`),
    ...note(notInV4, (rows, named) => `Left out ${rows} whose case BFCL V4 does not have: ${named}.`),
    ...note(unchosen, (rows) => `Left out ${rows} of other categories.`),
  ];
}
