import { expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { open } from '../support/session.js';

const LANGUAGES = `const languages = ['Go', 'Node', 'Python', 'Rust', 'Bash, POSIX'];`;
const mui = (element: string) =>
  app(`import { Autocomplete, MenuItem, Select, TextField } from '@mui/material';
    import { useState } from 'react'; import { createRoot } from 'react-dom/client'; ${LANGUAGES}
    function Form() { const [value, setValue] = useState([]); window.state = () => value; return ${element} }
    createRoot(root).render(<Form />)`);

const LIBRARIES = {
  "Material UI's Select": () =>
    mui(`<Select multiple sx={{ width: 200 }} value={value} onChange={(event) => setValue(event.target.value)}>
      {languages.map((name) => <MenuItem key={name} value={name}>{name}</MenuItem>)}</Select>`),
  "Material UI's Autocomplete, which lists two options at a time": () =>
    mui(`<Autocomplete multiple options={languages} value={value} onChange={(_, next) => setValue(next)}
      filterOptions={(all, { inputValue }) => all.filter((name) => name.startsWith(inputValue)).slice(0, 2)}
      renderInput={(props) => <TextField {...props} label="Languages" />} />`),
  'Ant Design': () =>
    app(`import { Select } from 'antd'; import { createRoot } from 'react-dom/client'; ${LANGUAGES}
      let chosen = []; window.state = () => chosen;
      createRoot(root).render(<Select mode="multiple" style={{ width: 400 }} onChange={(next) => { chosen = next }}
        options={languages.map((value) => ({ value }))} />)`),
  'Element Plus': () =>
    app(`import { ElOption, ElSelect } from 'element-plus'; import 'element-plus/dist/index.css';
      import { createApp, h, ref } from 'vue'; ${LANGUAGES} const chosen = ref([]); window.state = () => [...chosen.value];
      createApp(() => h(ElSelect, { multiple: true, filterable: true, modelValue: chosen.value, 'onUpdate:modelValue': (next) => { chosen.value = next } },
        () => languages.map((value) => h(ElOption, { value })))).mount('#root')`),
};

test.each(Object.entries(LIBRARIES))('%s takes several values', async (_name, site) => {
  const { call, page } = await open(await site());
  const fill = (value: string) => call('fill_form', { fields: [{ selector: 'role=combobox', value }] });
  expect(await fill('Node, Rust')).toMatchObject({ status: 'ok' });
  expect(await page.evaluate('state()')).toEqual(['Node', 'Rust']);
  expect(await fill('Node, Rust')).toMatchObject({ status: 'ok' });
  expect(await fill('Go, Cobol')).toMatchObject({ code: 'value_rejected' });
  expect(await page.evaluate('state()')).toEqual(['Node', 'Rust']);
  expect(await fill('Bash, POSIX')).toMatchObject({ status: 'ok' });
  expect(await page.evaluate('state()')).toContain('Bash, POSIX');
});

test("Ant Design's virtual list is searched where it can be, and otherwise scrolled through", async () => {
  const { call, page } = await open(
    await app(`import { Select } from 'antd'; import { createRoot } from 'react-dom/client';
      const options = Array.from({ length: 200 }, (_, value) => ({ value, label: 'City ' + value })); window.state = {};
      const select = (id, props) => <p><Select id={id} style={{ width: 200 }} options={options} onChange={(value) => { state[id] = value }} {...props} /></p>;
      createRoot(root).render(<>{select('plain')}{select('searched', { showSearch: { optionFilterProp: 'label' } })}</>)`),
  );
  const fill = (selector: string, value: string) => call('fill_form', { fields: [{ selector, value }] });
  expect(await fill('#plain', 'City 5')).toMatchObject({ status: 'ok' });
  expect(await fill('#searched', 'City 150')).toMatchObject({ status: 'ok' });
  expect(await fill('#plain', 'City 150')).toMatchObject({ status: 'ok' });
  expect(await fill('#plain', 'City 20')).toMatchObject({ status: 'ok' });
  const { text } = await fill('#plain', 'Atlantis');
  expect(text).toMatch(/no such option[\s\S]*"City 99", 100 more/);
  expect(text).not.toContain('expanded');
  expect(await page.evaluate('state')).toEqual({ plain: 20, searched: 150 });
});
