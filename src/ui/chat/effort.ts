/** A chat's own name for `auto` with a threshold of 0. It leaves the budget as the person set it. */
export const THOROUGH = {
  id: 'thorough',
  label: 'Thorough',
  description: 'Gives every reply a second thought, however sure the model is. Slower.',
};

/** Worded here, so that the first screen loads no strategy. */
export const EFFORTS = [
  { id: 'none', label: 'Off', description: 'The first draft is the answer.' },
  { id: 'auto', label: 'Auto', description: 'Thinks again when a check fails or it is in doubt.' },
  THOROUGH,
];
