/** The Advice form, kept while other pages are open. An empty choice is the default. */
export const draft = $state({ shape: '', precision: '', layout: '', outputType: '' });
