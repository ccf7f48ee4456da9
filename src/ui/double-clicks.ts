/**
 * Makes a double click on a button count once. Its second click would otherwise stop what the first
 * began, or do it twice. Give `data-repeats` to a button that steps, or to its container.
 */
export function countDoubleClicksOnce(): void {
  addEventListener(
    'click',
    (event) => {
      const button = event.target instanceof Element ? event.target.closest('button') : null;
      if (event.detail < 2 || !button || button.closest('[data-repeats]')) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
