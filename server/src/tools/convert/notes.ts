import { code, listOf } from '../../base/text';
import type { SchemaNode } from '../../base/schema/schema';

/** Records a loss or a change in the tool at hand, or in one of its subschemas. */
export type Note = (message: string, node?: SchemaNode) => void;

/** One line for each kind of change, with the places where it was made. */
export class Notes {
  private readonly places = new Map<string, Set<string>>();

  about(tool: string): Note {
    return (message, node) => {
      const names: string[] = [];
      for (let each = node; each; each = each.parent) if (each.name !== undefined) names.unshift(each.name);
      this.places.set(message, (this.places.get(message) ?? new Set<string>()).add(code([tool, ...names].join('.'))));
    };
  }

  lines(): string[] {
    return [...this.places].map(([message, places]) => `${message}: ${listOf([...places])}.`);
  }
}
