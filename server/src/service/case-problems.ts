import { casePlaces } from '../eval/cases/as-written';
import { caseFaults } from '../eval/cases/faults';
import { caseFileSchema, caseSchema } from '../eval/cases/format';
import { caseWarnings } from '../eval/cases/warnings';
import type { Project } from '../config/project';
import { irreversibleTools, risksOfTools } from '../tools/side-effects/irreversible';
import { rereadBareValues } from '../base/syntax/bare-values';
import type { SourceFile } from '../base/syntax/source';
import { memberOf, membersOf, valueOf, type SyntaxProblem } from '../base/syntax/tree';
import { parseTyped, problemAt } from '../base/syntax/typed';
import { definitionOf } from '../tools/portable';
import { partialTools, type Toolset } from '../tools/toolset';

/** Faults of format, what the cases demand that the toolset cannot give, and what a run would warn of. */
export function caseProblems(source: SourceFile, toolset: Toolset | undefined, project: Project): SyntaxProblem[] {
  const { root, value, problems } = parseTyped(source, caseFileSchema);
  // A tool that is half typed would make every case of it look stale.
  if (!toolset || toolset.files.some((file) => file.problems.length > 0)) return problems;
  // One malformed case must not hide that another is stale. An empty one in its place keeps the indexes.
  const cases =
    value?.cases ??
    membersOf(memberOf(root, 'cases')?.value).map(
      (each) => caseSchema.safeParse(valueOf(each.value)).data ?? { id: '', expect: [] },
    );
  const tools = toolset.tools.map(({ spec }) => definitionOf(spec));
  const content = { cases };
  const risks = risksOfTools(toolset, project);
  return [
    ...problems,
    ...rereadBareValues({ source, root }, content, casePlaces(content, tools)),
    ...caseFaults(cases, tools, partialTools(toolset), irreversibleTools(toolset, project), risks).map(
      ({ path, message, part }) => problemAt(root, path, message, part),
    ),
    ...caseWarnings(cases, risks).map(({ path, message, part }) => ({
      ...problemAt(root, path, message, part),
      severity: 'warning' as const,
    })),
  ];
}
