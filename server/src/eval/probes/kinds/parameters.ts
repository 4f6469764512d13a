import { asWritten } from '../probe';

export default asWritten('parameters');
