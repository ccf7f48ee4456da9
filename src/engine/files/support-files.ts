export const REQUIRED_FILES = ['config.json', 'tokenizer.json'];
const OPTIONAL_FILES = ['tokenizer_config.json', 'generation_config.json', 'chat_template.jinja'];
/** All that a model needs besides its weights. */
export const SUPPORT_FILES = [...OPTIONAL_FILES, ...REQUIRED_FILES];
/** Those that an adapter may bring along. */
export const TOKENIZER_FILES = [...OPTIONAL_FILES, 'tokenizer.json'];
