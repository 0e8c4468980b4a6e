// Labelled fields, and forms that show the server's objections beside them.

import { asRefusal } from "../api.js";
import { el } from "../dom.js";
import { t } from "../locale.js";

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
export function field(label, control) {
  control.id = control.name;
  const fault = el("p", { class: "fault", id: `${control.name}-fault` });
  control.setAttribute("aria-describedby", fault.id);
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, fault);
}

/**
 * @param {import("../dom.js").Attributes} attributes
 * @param {import("../dom.js").Child[]} fields
 * @param {string} caption of the submit button
 * @param {(values: Record<string, FormDataEntryValue>) => Promise<void>} send
 */
export function form(attributes, fields, caption, send) {
  const alert = el("p", { class: "alert", role: "alert" });
  const button = el("button", { class: "button" }, caption);
  const element = el("form", { ...attributes, novalidate: true, submit }, ...fields, alert, button);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    showFaults("", {});
    try {
      await send(Object.fromEntries(new FormData(element)));
    } catch (error) {
      const refusal = asRefusal(error);
      showFaults(refusal.message, refusal.fields);
    } finally {
      button.disabled = false;
    }
  }

  /**
   * @param {string} summary
   * @param {Record<string, string>} faults
   */
  function showFaults(summary, faults) {
    alert.textContent = t(summary);
    const inputs = [...element.querySelectorAll("input")];
    for (const input of inputs) {
      input.ariaInvalid = input.name in faults ? "true" : null;
      element.querySelector(`#${input.name}-fault`)?.replaceChildren(t(faults[input.name] ?? ""));
    }
    inputs.find((input) => input.ariaInvalid)?.focus();
  }

  return element;
}
