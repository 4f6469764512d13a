import { InputError } from '../../base/errors';
import type { Config } from '../../config/config';
import { CONFIG_FILE, type Project } from '../../config/project';
import { type Model, type ModelChoice } from '../../models/model';
import { openModel } from '../../models/open';
import { Budget } from '../runner/budget';
import { ReplyCache } from '../runner/cache';
import type { Price } from '../runner/cost';
import { Dispatcher } from '../runner/dispatcher';
import type { JobOptions } from './job';

/** What a job itself demands of its models. */
export interface ModelTerms {
  cache?: 'off' | 'refresh';
  /** The model of the run that the job goes on from. */
  runsModel?: string;
}

export function priceOf({ config: { prices = {} } }: Project, model: Model, choice: ModelChoice): Price | undefined {
  return prices[model.id] ?? prices[choice.model];
}

export function budgetOf({ project, budget }: JobOptions): NonNullable<Config['budget']> {
  const { budget: configured } = project.config;
  const { requests = configured?.requests, cost = configured?.cost, timeout = configured?.timeout } = budget ?? {};
  return { requests, cost, timeout };
}

export function checkPriced({ id }: Model, price: Price | undefined, cap: number | undefined): void {
  if (cap === undefined || price) return;
  throw new InputError(
    `A cap on cost needs the price of ${id}. Add it to ${CONFIG_FILE}, in US dollars per million tokens: "prices": {${JSON.stringify(id)}: {"input": …, "output": …}}.`,
  );
}

function named(choice: ModelChoice | undefined): ModelChoice {
  if (!choice) throw new InputError('Name a model.');
  return choice;
}

/** For a job that takes one model. `refusal` is the answer to several. */
export function onlyAgent({ agents }: JobOptions, refusal: string, runsModel?: string): ModelChoice {
  const [choice, ...others] = agents?.(runsModel) ?? [];
  if (others.length > 0) throw new InputError(refusal);
  return named(choice);
}

/** A job's models, under one budget. Each is opened on first use and once, which sends nothing. */
export class Models {
  private readonly opened = new Map<string, Dispatcher>();
  private readonly budget: Budget;

  constructor(private readonly options: JobOptions) {
    this.budget = new Budget(budgetOf(options));
  }

  async agents(terms: ModelTerms = {}): Promise<Dispatcher[]> {
    const agents = [];
    for (const choice of this.options.agents?.() ?? []) agents.push(await this.open(choice, terms));
    return agents;
  }

  agent(refusal: string, terms: ModelTerms = {}): Promise<Dispatcher> {
    return this.open(onlyAgent(this.options, refusal, terms.runsModel), terms);
  }

  drafter(terms: ModelTerms = {}): Promise<Dispatcher> {
    return this.open(named(this.options.drafter?.(terms.runsModel)), terms);
  }

  async close(): Promise<void> {
    for (const { model } of this.opened.values()) await model.close();
  }

  private async open(choice: ModelChoice, terms: ModelTerms): Promise<Dispatcher> {
    const known = this.opened.get(choice.model);
    if (known) return known;
    const { project, signal, listen, concurrency, noCache, afresh = false, editor } = this.options;
    const { cost, timeout } = budgetOf(this.options);
    const model = await openModel(
      { ...choice, timeoutSeconds: timeout },
      { env: process.env, editor, onProgress: (progress) => listen({ type: 'progress', progress }) },
    );
    const price = priceOf(project, model, choice);
    checkPriced(model, price, cost);
    const mode = terms.cache ?? (afresh === true ? 'refresh' : afresh || 'use');
    const dispatcher = new Dispatcher(model, signal ?? new AbortController().signal, {
      concurrency,
      budget: this.budget,
      price,
      onWait: (message) => listen({ type: 'progress', progress: { phase: 'run', message } }),
      onRetry: ({ message }) =>
        listen({ type: 'retry', message: `Sending a request to ${model.id} again. ${message}` }),
      cache: noCache || mode === 'off' ? undefined : new ReplyCache(project.root, model.fingerprint, mode),
    });
    this.opened.set(choice.model, dispatcher);
    return dispatcher;
  }
}
