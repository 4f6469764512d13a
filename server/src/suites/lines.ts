export * from '../base/lines';
