export * from '../../core/display/run-text.ts';
