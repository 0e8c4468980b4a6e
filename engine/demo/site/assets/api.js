// The JSON API. Amounts are in the smallest unit of the visitor's currency.

/**
 * @typedef {{ id: number, name: string, about: string, category: string, price: number, pictures: string[] }} Offer
 * @typedef {{ total: number, items: Offer[] }} Listing
 * @typedef {{ product: Offer, qty: number, amount: number }} Line
 * @typedef {{ code: string, percent: number, minimum: number, state: "available" | "claimed" | "used" }} Coupon
 * @typedef {{ name: string, email: string, address: string, postcode: string, gift_wrap: boolean }} Recipient
 * @typedef {{ number: number, placed_at: number, paid: boolean, recipient: Recipient, bill: Bill }} Order
 * @typedef {{ name: string, email: string }} Account
 * @typedef {{ region: string, currency: string, account: Account | null, cart_count: number }} Session
 */

/**
 * @typedef {object} Bill
 * @property {Line[]} lines
 * @property {number} count
 * @property {string} currency
 * @property {number} subtotal
 * @property {string | null} coupon
 * @property {number} discount
 * @property {number} delivery
 * @property {number} total
 */

export class Refusal extends Error {
  /**
   * @param {number} status 0 when there was no answer
   * @param {string} message
   * @param {Record<string, string>} fields what is wrong, by field name
   */
  constructor(status, message, fields = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

/**
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} path below /api
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(method, path, body) {
  const content = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, { method, ...content }).catch(() => {
    throw new Refusal(0, "The shop can't be reached");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  throw new Refusal(response.status, answer?.error ?? "Something went wrong", answer?.fields);
}

/**
 * Lets only refusals through to the shopper: anything else is a bug, and belongs in the console.
 * @param {unknown} error
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
