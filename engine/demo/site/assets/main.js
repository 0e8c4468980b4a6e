import { api, asRefusal } from "./api.js";
import { fill, landmark } from "./dom.js";
import { cartPage } from "./pages/cart.js";
import { checkoutPage } from "./pages/checkout.js";
import { couponsPage } from "./pages/coupons.js";
import { categoryPage, frontPage, searchPage } from "./pages/listing.js";
import { loginPage } from "./pages/login.js";
import { errorPage } from "./pages/notice.js";
import { orderPage, ordersPage } from "./pages/orders.js";
import { productPage } from "./pages/product.js";
import { askAboutCookies } from "./parts/consent.js";
import { showFrame } from "./parts/frame.js";
import { startRouter } from "./router.js";
import { updateSession } from "./session.js";

/**
 * `src/site.rs` has the same addresses.
 * @type {import("./router.js").Route[]}
 */
const ROUTES = [
  [/^\/$/, frontPage],
  [/^\/search$/, searchPage],
  [/^\/category\/(kitchen|home|garden)$/, categoryPage],
  [/^\/product\/(\d{1,9})$/, productPage],
  [/^\/cart$/, cartPage],
  [/^\/checkout$/, checkoutPage],
  [/^\/coupons$/, couponsPage],
  [/^\/login$/, loginPage],
  [/^\/orders$/, ordersPage],
  [/^\/orders\/(\d{1,9})$/, orderPage],
];

const { faults } = document.documentElement.dataset;
if (faults) (await import("./faults.js")).plantFaults(faults);

try {
  updateSession(await api("GET", "/session"));
  await startRouter(ROUTES);
  // With the first page and not before it, so that nothing jumps.
  showFrame();
  askAboutCookies();
} catch (error) {
  fill(landmark("main"), ...errorPage(asRefusal(error).message, () => location.reload()).content);
}
