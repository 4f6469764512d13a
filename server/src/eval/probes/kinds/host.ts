import { cut } from '../host/cut';
import { prefixed } from '../host/prefixed';
import { search } from '../host/search';
import { onBaseline } from '../probe';

/** Each variant makes one of a host's changes, so that a drop has one cause. */
export default onBaseline((input) => [prefixed(input), cut(input), search(input)]);
