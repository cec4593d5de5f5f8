import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { startPhp } from '../support/lamp.js';

const PAGE = `<!doctype html><title>Depots</title>
<link rel="stylesheet" href="leaflet/leaflet.css"><script src="leaflet/leaflet.js"></script>
<div id="map" aria-label="Map" style="width: 600px; height: 400px"></div>
<script>
  const map = L.map('map', { crs: L.CRS.Simple, center: [0, 0], zoom: 0, maxZoom: 2 });
  map.on('click', ({ latlng }) => {
    L.marker(latlng).addTo(map);
    fetch('pin.php', { method: 'POST', body: JSON.stringify(latlng) });
  });
</script>`;

async function start(host: Host) {
  const library = dirname(createRequire(import.meta.url).resolve('leaflet'));
  host.write({ 'index.html': PAGE, 'pin.php': "<?php copy('php://input', 'pin.json');" });
  await host.run('cp', ['--recursive', library, 'leaflet']);
  await startPhp(host, host.folder);
  await host.until(() => host.fetch('/'));
  return { pin: (): { lat: number; lng: number } => JSON.parse(host.read('pin.json')) };
}

/** The real library on a page of ours, since apps with maps fetch their tiles from the internet. */
export const leaflet: App<Awaited<ReturnType<typeof start>>> = { name: 'leaflet', start, pages: { '/': ['Zoom in'] } };
