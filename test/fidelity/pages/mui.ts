import { app } from '../../support/bundle.js';

/** React components from Material UI. */
export const mui = () =>
  app(`
    import * as M from '@mui/material';
    import { createRoot } from 'react-dom/client';

    const Icon = (props) => <M.SvgIcon {...props}><path d="M4 4h16v16H4z" /></M.SvgIcon>;
    const fruit = ['Apple', 'Banana', 'Cherry'];

    createRoot(document.getElementById('root')).render(<>
      <M.AppBar position="static"><M.Toolbar>
        <M.IconButton aria-label="Open menu"><Icon /></M.IconButton>
        <M.Typography variant="h6">Warehouse</M.Typography>
        <M.IconButton><M.Badge badgeContent={4}><Icon titleAccess="Mail" /></M.Badge></M.IconButton>
      </M.Toolbar></M.AppBar>
      <M.Breadcrumbs aria-label="Trail"><M.Link href="#home">Home</M.Link><M.Link href="#stock">Stock</M.Link><span>Lamps</span></M.Breadcrumbs>
      <M.Alert severity="warning" onClose={() => {}}><M.AlertTitle>Low stock</M.AlertTitle>Order more soon.</M.Alert>
      <M.ButtonGroup><M.Button startIcon={<Icon />}>Save</M.Button><M.Button disabled>Delete</M.Button><M.Button href="#help">Help</M.Button></M.ButtonGroup>
      <M.Button loading>Sending</M.Button>
      <M.Tooltip title="Add a product"><M.Fab><Icon /></M.Fab></M.Tooltip>
      <M.TextField label="Name" required defaultValue="Desk lamp" helperText="As on the box" />
      <M.TextField label="Price" type="number" error defaultValue="12" helperText="Too low" />
      <M.TextField label="Notes" multiline />
      <M.TextField label="Code" disabled defaultValue="A1" variant="filled" />
      <M.TextField placeholder="Find a product" type="search" />
      <M.TextField label="Fruit" select defaultValue="Apple">{fruit.map((name) => <M.MenuItem key={name} value={name}>{name}</M.MenuItem>)}</M.TextField>
      <M.FormControl><M.InputLabel htmlFor="native">Plain fruit</M.InputLabel><M.NativeSelect inputProps={{ id: 'native' }}>{fruit.map((name) => <option key={name}>{name}</option>)}</M.NativeSelect></M.FormControl>
      <M.Autocomplete multiple options={fruit} defaultValue={['Cherry']} renderInput={(params) => <M.TextField {...params} label="Basket" />} />
      <M.FormControlLabel control={<M.Checkbox defaultChecked />} label="In stock" />
      <M.FormControlLabel control={<M.Checkbox />} label="Fragile" required />
      <M.FormControlLabel control={<M.Switch defaultChecked />} label="Listed" />
      <M.RadioGroup aria-label="Size" defaultValue="m">{['s', 'm', 'l'].map((size) => <M.FormControlLabel key={size} value={size} control={<M.Radio />} label={'Size ' + size} disabled={size === 'l'} />)}</M.RadioGroup>
      <M.Slider aria-label="Brightness" defaultValue={30} sx={{ width: 200 }} />
      <M.Slider getAriaLabel={(index) => ['From', 'To'][index]} defaultValue={[20, 60]} sx={{ width: 200 }} />
      <M.Rating defaultValue={3} />
      <M.ToggleButtonGroup value="left" exclusive aria-label="Align"><M.ToggleButton value="left">Left</M.ToggleButton><M.ToggleButton value="right">Right</M.ToggleButton></M.ToggleButtonGroup>
      <M.Tabs value={1}><M.Tab label="Details" /><M.Tab label="History" icon={<Icon />} /><M.Tab label="Reviews" disabled /></M.Tabs>
      <M.Accordion defaultExpanded><M.AccordionSummary>Shipping</M.AccordionSummary><M.AccordionDetails>Two days. <a href="#rates">Rates</a></M.AccordionDetails></M.Accordion>
      <M.Accordion><M.AccordionSummary>Returns</M.AccordionSummary><M.AccordionDetails>Thirty days. <a href="#form">Form</a></M.AccordionDetails></M.Accordion>
      <M.Chip label="Sale" onClick={() => {}} /><M.Chip label="New" onDelete={() => {}} />
      <M.List>{fruit.map((name) => <M.ListItemButton key={name}><M.ListItemText primary={name} secondary="In season" /></M.ListItemButton>)}</M.List>
      <M.MenuList>{fruit.map((name) => <M.MenuItem key={name} disabled={name === 'Banana'}>Pick {name}</M.MenuItem>)}</M.MenuList>
      <M.Stepper nonLinear activeStep={1}>{['Cart', 'Address', 'Pay'].map((step) => <M.Step key={step}><M.StepButton>{step}</M.StepButton></M.Step>)}</M.Stepper>
      <M.Card><M.CardActionArea><M.CardContent><h3>Floor lamp</h3><p>Tall and bright</p></M.CardContent></M.CardActionArea></M.Card>
      <M.Table><M.TableHead><M.TableRow><M.TableCell><M.TableSortLabel active>Fruit</M.TableSortLabel></M.TableCell><M.TableCell>Keep</M.TableCell></M.TableRow></M.TableHead>
        <M.TableBody>{fruit.map((name) => <M.TableRow key={name}><M.TableCell>{name}</M.TableCell><M.TableCell><M.Checkbox slotProps={{ input: { 'aria-label': 'Keep ' + name } }} /></M.TableCell></M.TableRow>)}</M.TableBody></M.Table>
      <M.TablePagination component="div" count={30} page={0} rowsPerPage={10} onPageChange={() => {}} />
      <M.Pagination count={10} page={2} />
      <M.LinearProgress variant="determinate" value={40} aria-label="Upload" />
      <M.BottomNavigation showLabels value={0}><M.BottomNavigationAction label="Recent" icon={<Icon />} /><M.BottomNavigationAction label="Nearby" icon={<Icon />} /></M.BottomNavigation>
    </>);
  `);
