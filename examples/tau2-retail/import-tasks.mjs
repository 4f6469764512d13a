// Writes tasks.scenarios.yaml: the behaviours of retail.scenarios.yaml, and a scenario for each task in tasks.json.
import { readFileSync, writeFileSync } from 'node:fs';

const here = (name) => new URL(name, import.meta.url);

/** Some tasks fill a field that they do not need with a full stop. */
const prose = (...parts) => parts.filter((part) => /\w/.test(part ?? '')).join('\n') || undefined;

function scenarioOf({ id, user_scenario: { persona, instructions }, evaluation_criteria: { actions } }) {
  return {
    id: `task-${id}`,
    user: {
      goal: prose(instructions.reason_for_call),
      persona: prose(persona, instructions.task_instructions),
      knows: prose(instructions.known_info, instructions.unknown_info),
    },
    expect: { actions: (actions ?? []).map(({ name, arguments: args }) => ({ tool: name, args })) },
  };
}

try {
  const scenarios = JSON.parse(readFileSync(here('tasks.json'), 'utf8')).map(scenarioOf);
  const lines = scenarios.map((scenario) => `  - ${JSON.stringify(scenario)}\n`).join('');
  const behaviours = readFileSync(here('retail.scenarios.yaml'), 'utf8');
  writeFileSync(here('tasks.scenarios.yaml'), `${behaviours}\nscenarios:\n${lines}`);
  console.log(
    `Wrote ${scenarios.length} scenarios to tasks.scenarios.yaml. They are judged on state: τ²'s model-judged assertions are left out.`,
  );
} catch (error) {
  console.error(`Cannot import τ²'s retail tasks.json from this folder: ${error.message}`);
  process.exitCode = 2;
}
