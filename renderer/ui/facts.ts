export * from '../../core/display/facts.ts';
