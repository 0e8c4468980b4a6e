// Five flows through the demo shop, each with six pairs of products.

import { button, byRole, choose, field, fill, hasValue, inRow, isAt, link, open } from "./steps.js";
import { pressEnter, reload, see, seeNo, tap, tick } from "./steps.js";

/** @typedef {{ id: number, name: string, dollars: number, category: string }} Product */
/** @typedef {(first: Product, second: Product) => import("./steps.js").Step[]} ShopFlow */

/** @type {Product[]} */
const PRODUCTS = [
  { id: 1, name: "Blue mug", dollars: 18, category: "Kitchen" },
  { id: 3, name: "Yellow lamp", dollars: 89, category: "Living" },
  { id: 4, name: "Sage planter", dollars: 26, category: "Garden" },
  { id: 2, name: "Coral teapot", dollars: 48, category: "Kitchen" },
  { id: 5, name: "Plum vase", dollars: 34, category: "Living" },
  { id: 6, name: "Teal watering can", dollars: 42, category: "Garden" },
];
const STANDARD_SHIPPING = 5;
const EXPRESS_SHIPPING = 12;

const searchBox = byRole("searchbox", "Search", "the search box");
const cartIcon = byRole("link", "Cart", "the cart icon");
const addToCart = [tap(button("Add to cart")), see("Added to cart")];

/** @param {number} dollars */
const price = (dollars) => `$${dollars.toFixed(2)}`;
/** @param {string} path */
const visit = (path) => [open(path), tap(button("Reject all"))];
/** @param {string} query */
const search = (query) => [fill(searchBox, query), pressEnter];
/** @param {Product} product */
const browseTo = ({ category, name }) => [tap(link(category)), see("8 products"), tap(link(name))];
/** @param {string} email */
const signIn = (email) => [
  fill(field("Email"), email),
  fill(field("Password"), "demo-password"),
  tap(button("Sign in")),
];

/** @type {ShopFlow} */
const guestOrders = (product) => [
  ...visit("/"),
  ...search(product.name),
  see("1 product"),
  tap(link(product.name)),
  choose(field("Quantity"), "2"),
  ...addToCart,
  tap(cartIcon),
  see("2 items"),
  tap(link("Go to checkout")),
  fill(field("Name"), "Test Buyer"),
  fill(field("Email"), "buyer@example.com"),
  fill(field("Address"), "1 Example Street"),
  fill(field("Postcode"), "10001"),
  choose(field("Delivery"), "Express"),
  see(price(product.dollars * 2 + EXPRESS_SHIPPING)),
  tap(button("Place order")),
  see("Thank you"),
];

/** @type {ShopFlow} */
const cartIsEdited = (first, second) => [
  ...visit(`/product/${first.id}`),
  ...addToCart,
  ...browseTo(second),
  ...addToCart,
  tap(cartIcon),
  see("2 items"),
  tap(inRow(button("Increase quantity"), first.name)),
  see("3 items"),
  see(price(first.dollars * 2 + second.dollars + STANDARD_SHIPPING)),
  tap(inRow(button("Remove"), second.name)),
  seeNo(second.name),
  tap(inRow(button("Decrease quantity"), first.name)),
  see("1 item"),
  tap(button("Remove")),
  see("Your cart is empty"),
];

/** @type {ShopFlow} */
const couponIsClaimed = (product) => [
  ...visit("/"),
  tap(link("Coupons")),
  tap(inRow(button("Claim"), "HELLO10")),
  see("Coupon claimed"),
  see("Ready to use"),
  ...browseTo(product),
  ...addToCart,
  tap(cartIcon),
  see("Coupon HELLO10"),
  see(price(product.dollars * 0.9 + STANDARD_SHIPPING)),
  tap(link("Go to checkout")),
  fill(field("Name"), "Test Buyer"),
  fill(field("Postcode"), "123"),
  tap(button("Place order")),
  see("Enter a valid postcode"),
  seeNo("Thank you"),
];

/** @type {ShopFlow} */
const memberOrders = (product) => [
  ...visit("/login"),
  ...signIn("member@example.com"),
  see("Your orders"),
  ...browseTo(product),
  ...addToCart,
  tap(cartIcon),
  tap(link("Go to checkout")),
  hasValue(field("Name"), "Test Member"),
  fill(field("Address"), "1 Example Street"),
  fill(field("Postcode"), "10001"),
  tick(field("Gift wrap")),
  tap(button("Place order")),
  see("Wrapped as a gift"),
  see("Pay on arrival"),
];

/** @type {ShopFlow} */
const shopIsBrowsed = (first, second) => [
  ...visit("/"),
  choose(field("Sort by"), "Lowest price"),
  see("Sage candle"),
  seeNo("Yellow lamp"),
  ...search("piano"),
  see("Nothing found"),
  ...browseTo(first),
  isAt(`/product/${first.id}`),
  tap(button("Picture 2")),
  see("2 of 3"),
  ...search(second.name),
  see("1 product"),
  reload,
  see(second.name),
  see(price(second.dollars)),
];

/** @type {Record<string, ShopFlow>} */
const FLOWS = {
  "a guest orders": guestOrders,
  "the cart is edited": cartIsEdited,
  "a coupon is claimed": couponIsClaimed,
  "a member orders": memberOrders,
  "the shop is browsed": shopIsBrowsed,
};

/** @type {import("./steps.js").Flow[]} */
export const SHOP_FLOWS = Object.entries(FLOWS).map(([name, flow]) => ({
  name,
  cases: PRODUCTS.map((product, index) => flow(product, PRODUCTS[(index + 1) % PRODUCTS.length])),
}));
