import { describe, expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { open } from '../support/session.js';

/** Each has a dropdown of sizes, a slider and a checkbox, and gives its own state as `state()`. */
const LIBRARIES = {
  'Material UI': () =>
    app(`import { Checkbox, FormControlLabel, MenuItem, Slider, TextField } from '@mui/material';
      import { useState } from 'react'; import { createRoot } from 'react-dom/client';
      function Form() {
        const [size, setSize] = useState('Small'), [count, setCount] = useState(2), [gift, setGift] = useState(false);
        window.state = () => [size, count, gift];
        return <><TextField label="Size" select value={size} onChange={(event) => setSize(event.target.value)}>
            {['Small', 'Large'].map((name) => <MenuItem key={name} value={name}>{name}</MenuItem>)}</TextField>
          <Slider aria-label="Count" max={5} value={count} onChange={(_, value) => setCount(value)} />
          <FormControlLabel control={<Checkbox checked={gift} onChange={(_, value) => setGift(value)} />} label="Gift" /></>;
      }
      createRoot(root).render(<Form />)`),
  Shoelace: () =>
    app(
      `import '@shoelace-style/shoelace/dist/themes/light.css'; import '@shoelace-style/shoelace/dist/shoelace.js';
      window.state = () => [size.value, count.value, gift.checked]`,
      `<sl-select id=size label=Size value=Small><sl-option value=Small>Small</sl-option><sl-option value=Large>Large</sl-option></sl-select>
      <sl-rating id=count label=Count value=2></sl-rating><sl-checkbox id=gift>Gift</sl-checkbox>`,
    ),
  'Element Plus': () =>
    app(`import { ElCheckbox, ElOption, ElSelect, ElSlider } from 'element-plus'; import 'element-plus/dist/index.css';
      import { createApp, h, reactive } from 'vue';
      const form = reactive({ size: 'Small', count: 2, gift: false });
      const bind = (key) => ({ modelValue: form[key], 'onUpdate:modelValue': (value) => { form[key] = value } });
      window.state = () => Object.values(form);
      createApp(() => [
        h(ElSelect, { ...bind('size'), ariaLabel: 'Size' }, () => ['Small', 'Large'].map((value) => h(ElOption, { value }))),
        h(ElSlider, { ...bind('count'), max: 5, ariaLabel: 'Count' }),
        h(ElCheckbox, bind('gift'), () => 'Gift'),
      ]).mount('#root')`),
};

test.each(Object.entries(LIBRARIES))('the widgets of %s are filled as native fields are', async (_name, site) => {
  const { call, ref, page } = await open(await site());
  const [selector, count, gift] = ['role=combobox', ref('slider "Count"'), ref('checkbox "Gift"')];
  const fields = [
    { selector, value: 'large' },
    { ref: count, value: '4' },
    { ref: gift, value: 'true' },
  ];
  expect((await call('fill_form', { fields })).text).toMatch(/^Filled 3 fields\.\n<page_data>\n(?!e\d)/);
  expect(await page.evaluate('state()')).toEqual(['Large', 4, true]);

  expect((await call('type_in_page', { selector, text: 'Huge' })).text).toContain('options: "Small", "Large"');
  expect(await call('type_in_page', { ref: count, text: '9' })).toMatchObject({
    code: 'value_rejected',
    text: expect.stringContaining('holds "5"'),
  });
  expect(await page.evaluate('state()')).toEqual(['Large', 5, true]);
});

describe('React Aria', () => {
  const form = () =>
    app(`import { Checkbox, DateField, DateInput, DateSegment, Slider, SliderThumb, SliderTrack, Switch } from 'react-aria-components';
      import { createRoot } from 'react-dom/client';
      window.state = { counts: [] };
      createRoot(root).render(<>
        <Slider aria-label="Count" defaultValue={20} maxValue={10000} onChangeEnd={(count) => state.counts.push(count)}>
          <SliderTrack style={{ height: 30 }}><SliderThumb style={{ top: 15, width: 20, height: 20 }} /></SliderTrack></Slider>
        <Checkbox onChange={(gift) => { state.gift = gift }}>Gift</Checkbox><Switch>Express</Switch>
        <DateField aria-label="Day"><DateInput>{(segment) => <DateSegment segment={segment}>{({ text, type }) =>
          type === 'month' ? text.padStart(2, '0') : text}</DateSegment>}</DateInput></DateField></>)`);

  test('a slider tells its app of each value once, at the end of the move', async () => {
    const { call, ref, page } = await open(await form());
    for (const text of ['5500', '0', '10000', '9999']) {
      expect((await call('type_in_page', { ref: ref('slider "Count"'), text })).status).toBe('ok');
    }
    expect(await page.evaluate('state.counts')).toEqual([5500, 0, 10000, 9999]);
  });

  test('controls that are drawn around a hidden input are not called hidden, and a date pads its month', async () => {
    const { call, ref, page, text } = await open(await form());
    expect(text).toMatch(/^slider "Count"|^ {2}slider "Count"/m);
    expect(text).toMatch(/^checkbox "Gift" \[e\d+\]\nswitch "Express"/m);
    const fields = [
      { ref: ref('checkbox "Gift"'), value: 'true' },
      { selector: '[data-type=month]', value: '7' },
    ];
    expect(await call('fill_form', { fields })).toMatchObject({ status: 'ok', text: expect.stringContaining('"07"') });
    expect(await page.evaluate('state.gift')).toBe(true);
  });
});

test("the parts of Material UI's date field are filled one by one, and one that is out of range is refused", async () => {
  const { call, ref, page } = await open(
    await app(`import { DateField, LocalizationProvider } from '@mui/x-date-pickers';
      import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs'; import { createRoot } from 'react-dom/client';
      createRoot(root).render(<LocalizationProvider dateAdapter={AdapterDayjs}>
        <DateField label="Due" onChange={(day) => { window.due = day?.format('YYYY-MM-DD') }} /></LocalizationProvider>)`),
  );
  const parts = { Month: '3', Day: '14', Year: '2026' };
  const fields = Object.entries(parts).map(([name, value]) => ({ ref: ref(`spinbutton "${name}"`), value }));
  expect((await call('fill_form', { fields })).status).toBe('ok');
  expect(await page.evaluate('due')).toBe('2026-03-14');
  expect(await call('type_in_page', { ref: fields[1].ref, text: '45' })).toMatchObject({ code: 'value_rejected' });
});
