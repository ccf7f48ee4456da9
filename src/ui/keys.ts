// Safari ends a composition before its keydown, which then differs only by this code.
const IME_KEY_CODE = 229;

/** Whether an input method is using this key, as when Enter confirms a Japanese word. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** A keydown handler for a text field: Enter submits, and Escape cancels. */
export function fieldKeys(submit: () => void, cancel?: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (isComposing(event)) return;
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      submit();
    } else if (event.key === 'Escape' && cancel) {
      event.stopPropagation();
      cancel();
    }
  };
}
