import { app } from '../../support/bundle.js';

/** Web components from Shoelace: shadow roots, slots, and labels on either side of them. */
export const shoelace = () =>
  app(
    `import '@shoelace-style/shoelace/dist/themes/light.css';
     import '@shoelace-style/shoelace/dist/shoelace.js';`,
    `<sl-breadcrumb label="Trail"><sl-breadcrumb-item href="#home">Home</sl-breadcrumb-item><sl-breadcrumb-item>Account</sl-breadcrumb-item></sl-breadcrumb>
    <sl-alert open closable><strong>Saved</strong><br>Your changes are live.</sl-alert>
    <sl-alert>Not shown yet</sl-alert>
    <sl-button-group label="History"><sl-button>Undo</sl-button><sl-button disabled>Redo</sl-button><sl-button href="#log">Log</sl-button></sl-button-group>
    <sl-button caret><sl-badge slot="prefix">3</sl-badge>Inbox</sl-button>
    <sl-icon-button library="system" name="x-lg" label="Dismiss"></sl-icon-button>
    <sl-input label="Name" value="Ann" required clearable help-text="As on your card"></sl-input>
    <sl-input type="number" value="4"><span slot="label">Number of <em>guests</em></span></sl-input>
    <sl-input type="search" placeholder="Find a room"></sl-input>
    <sl-input label="Booking" value="B7" disabled></sl-input>
    <sl-textarea label="Wishes"></sl-textarea>
    <sl-select label="Floor" value="b"><sl-option value="a">First</sl-option><sl-option value="b">Second</sl-option></sl-select>
    <sl-select label="Meals" multiple value="a b"><sl-option value="a">Breakfast</sl-option><sl-option value="b">Dinner</sl-option></sl-select>
    <sl-checkbox checked>Parking</sl-checkbox><sl-checkbox indeterminate>Extras</sl-checkbox><sl-checkbox disabled>Pets</sl-checkbox>
    <sl-switch checked>Newsletter</sl-switch>
    <sl-radio-group label="Bed" value="1"><sl-radio value="1">Single</sl-radio><sl-radio value="2">Double</sl-radio></sl-radio-group>
    <sl-radio-group label="View" value="1"><sl-radio-button value="1">Sea</sl-radio-button><sl-radio-button value="2">Hills</sl-radio-button></sl-radio-group>
    <sl-range label="Budget" value="40"></sl-range>
    <sl-rating label="Stars" value="3"></sl-rating>
    <sl-color-picker label="Towels" value="#0000ff"></sl-color-picker>
    <sl-tab-group><sl-tab slot="nav" panel="a">Rooms</sl-tab><sl-tab slot="nav" panel="b">Prices</sl-tab><sl-tab slot="nav" panel="c" disabled>Map</sl-tab>
      <sl-tab-panel name="a">Twelve rooms</sl-tab-panel><sl-tab-panel name="b">From ninety</sl-tab-panel></sl-tab-group>
    <sl-details summary="Arrival" open>From three o'clock</sl-details><sl-details summary="Departure">Until <a href="#late">eleven</a></sl-details>
    <sl-menu><sl-menu-item>Print</sl-menu-item><sl-menu-item type="checkbox" checked>Autosave</sl-menu-item><sl-divider></sl-divider><sl-menu-item disabled>Share</sl-menu-item></sl-menu>
    <sl-dropdown><sl-button slot="trigger">Actions</sl-button><sl-menu><sl-menu-item>Cancel booking</sl-menu-item></sl-menu></sl-dropdown>
    <sl-tree><sl-tree-item expanded>Hotels<sl-tree-item selected>Lisbon</sl-tree-item><sl-tree-item>Porto</sl-tree-item></sl-tree-item><sl-tree-item>Flats<sl-tree-item>Faro</sl-tree-item></sl-tree-item></sl-tree>
    <sl-card><span slot="header">Offer</span>Three nights for two<sl-button slot="footer">Book</sl-button></sl-card>
    <sl-tag removable>Quiet</sl-tag><sl-copy-button value="B7"></sl-copy-button>
    <sl-progress-bar value="50" label="Profile"></sl-progress-bar>
    <sl-dialog label="Closed dialog"><sl-button>Never seen</sl-button></sl-dialog>`,
  );
