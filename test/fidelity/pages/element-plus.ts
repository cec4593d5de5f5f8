import { app } from '../../support/bundle.js';

const TEMPLATE = `
  <el-menu mode="horizontal" default-active="1" :ellipsis="false">
    <el-menu-item index="1">Orders</el-menu-item>
    <el-sub-menu index="2"><template #title>Reports</template><el-menu-item index="2-1">Weekly</el-menu-item></el-sub-menu>
    <el-menu-item index="3" disabled>Admin</el-menu-item>
  </el-menu>
  <el-breadcrumb><el-breadcrumb-item><a href="#home">Home</a></el-breadcrumb-item><el-breadcrumb-item>Orders</el-breadcrumb-item></el-breadcrumb>
  <el-alert title="Two orders are late" type="warning" />
  <el-button type="primary">Create</el-button><el-button disabled>Archive</el-button><el-button loading>Syncing</el-button>
  <el-link href="#terms">Terms</el-link>
  <el-form label-width="120">
    <el-form-item label="Customer" required><el-input model-value="Ann" /></el-form-item>
    <el-form-item label="Comment"><el-input type="textarea" placeholder="Anything else" /></el-form-item>
    <el-form-item label="Amount"><el-input-number :model-value="3" :min="1" /></el-form-item>
    <el-form-item label="Region"><el-select model-value="n"><el-option label="North" value="n" /><el-option label="South" value="s" /></el-select></el-form-item>
    <el-form-item label="Due"><el-date-picker placeholder="Pick a day" /></el-form-item>
    <el-form-item label="Gift"><el-switch :model-value="true" /></el-form-item>
    <el-form-item label="Extras"><el-checkbox-group :model-value="['wrap']"><el-checkbox value="wrap">Wrapping</el-checkbox><el-checkbox value="card">Card</el-checkbox><el-checkbox value="bow" disabled>Bow</el-checkbox></el-checkbox-group></el-form-item>
    <el-form-item label="Speed"><el-radio-group model-value="fast"><el-radio value="fast">Fast</el-radio><el-radio value="slow">Slow</el-radio></el-radio-group></el-form-item>
    <el-form-item label="Box"><el-radio-group model-value="s"><el-radio-button value="s">Small</el-radio-button><el-radio-button value="l">Large</el-radio-button></el-radio-group></el-form-item>
    <el-form-item label="Discount"><el-slider :model-value="20" /></el-form-item>
    <el-form-item label="Stars"><el-rate :model-value="4" /></el-form-item>
    <el-form-item label="Colour"><el-color-picker model-value="#ff0000" /></el-form-item>
  </el-form>
  <el-checkbox indeterminate>Some</el-checkbox>
  <el-segmented model-value="Day" :options="['Day', 'Week']" />
  <el-tabs model-value="a"><el-tab-pane label="Open" name="a">Three are open</el-tab-pane><el-tab-pane label="Closed" name="b">None is closed</el-tab-pane></el-tabs>
  <el-collapse :model-value="['a']"><el-collapse-item title="Billing" name="a">By card</el-collapse-item><el-collapse-item title="Delivery" name="b">By post</el-collapse-item></el-collapse>
  <el-tree show-checkbox default-expand-all :data="[{ label: 'Europe', children: [{ label: 'Spain' }, { label: 'Poland' }] }]" />
  <el-table :data="[{ name: 'Lamp', price: 12 }, { name: 'Desk', price: 90 }]"><el-table-column type="selection" /><el-table-column prop="name" label="Name" sortable /><el-table-column prop="price" label="Price" /></el-table>
  <el-pagination layout="prev, pager, next, jumper" :total="50" />
  <el-dropdown><el-button>More</el-button><template #dropdown><el-dropdown-menu><el-dropdown-item>Export</el-dropdown-item></el-dropdown-menu></template></el-dropdown>
  <el-tag closable>Urgent</el-tag>
  <el-upload><el-button>Attach</el-button></el-upload>
  <el-progress :percentage="60" />
  <el-steps :active="1"><el-step title="Placed" /><el-step title="Sent" /></el-steps>`;

/** Vue components from Element Plus. */
export const elementPlus = () =>
  app(`
    import ElementPlus from 'element-plus';
    import 'element-plus/dist/index.css';
    import { createApp } from 'vue';
    import { compile } from 'vue/dist/vue.esm-bundler.js';
    createApp({ render: compile(${JSON.stringify(TEMPLATE)}) }).use(ElementPlus).mount('#root');
  `);
