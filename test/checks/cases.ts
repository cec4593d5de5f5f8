import { LONG } from './support.js';

const BELOW = '<div style="height:2000px"></div>';
const cards = (style: string) => `<div class=card style="flex:none;${style}">${LONG}</div>`.repeat(4);

/** Each has one fault, and the sentence that reports it. */
export const FAULTS: Record<string, [html: string, message: RegExp]> = {
  'a box wider than the page': [
    '<main><div class=wide style="width:1500px"><p>Inside</p></div></main>',
    /^the page is 1508 px wide in 1280, because of div\.wide \[e\d+\]$/,
  ],
  'a row that does not wrap': [
    `<div class=cards style="display:flex">${cards('width:400px')}</div>`,
    /because of div\.cards /,
  ],
  'a wide child of a box that fits its content': [
    '<div style="float:left;padding:9px"><p>Chart</p><canvas id=chart width=1400></canvas></div>',
    /because of canvas#chart /,
  ],
  'a word that cannot break': [`<p id=url>${'w'.repeat(200)}</p>`, /because of p#url "w+…"/],
  'a line cut by its box': [
    `<p id=cut style="width:90px;white-space:nowrap;overflow:hidden">${LONG}</p>`,
    /^p#cut "The quick.*" \[e\d+\] is clipped: \d+ px are cut off at the right$/,
  ],
  'lines cut by a fixed height': [
    `<div class=box style="width:200px;height:30px;overflow:hidden"><span>${LONG}</span></div>`,
    /^span .* cut off at the bottom by div\.box /,
  ],
  'a table cut by its wrapper': [
    '<div style="width:200px;overflow:hidden"><table><tr><td>Name<td>Address<td id=last style="white-space:nowrap">Telephone number</table></div>',
    /^td#last .* at the right/,
  ],
  'text off the left of the page': ['<h1 style="margin-left:-40px">Welcome home</h1>', /^h1 .* left edge of the page/],
  'a heading pulled over a paragraph': [
    '<p id=a style="margin:0">First line</p><h3 style="margin:-22px 0 0">Second line</h3>',
    /^h3 "Second line" \[e\d+\] overlaps p#a "First line"/,
  ],
  'text that spills out of a fixed height': [
    `<p style="width:200px;height:22px;margin:0">${LONG}</p><p id=next style="margin:0">What follows it</p>`,
    /^p#next .* overlaps p "The quick/,
  ],
  'lines too close together': [`<p style="width:200px;line-height:5px">${LONG}</p>`, /^the lines of p /],
  'a button under a badge, below the fold': [
    `${BELOW}<div style="position:relative"><button>Buy</button><i class=ribbon style="position:absolute;inset:0;background:red"></i></div>`,
    /^button "Buy" \[e\d+\] is 100% covered by i\.ribbon /,
  ],
  'a link under a pseudo-element': [
    '<style>.hero{position:relative}.hero::before{content:"";position:absolute;inset:0}</style><div class=hero><a href=/go>Start</a></div>',
    /^a "Start" .* covered by div\.hero /,
  ],
  'a backdrop that was left behind': [
    '<button>Save</button><div class=modal-backdrop style="position:fixed;inset:0;background:#000;opacity:0"></div>',
    /^button "Save" .* covered by div\.modal-backdrop /,
  ],
  'a header with no room left for it': [
    `<header style="position:fixed;inset:0 0 auto;height:60px;background:#eee"></header><button>Back</button>${BELOW}`,
    /^button "Back" .* covered by header /,
  ],
  'a fixed box on a page that does not scroll': [
    '<button>Pay</button><div id=promo style="position:fixed;left:0;top:0;width:99px;height:50px;background:gold"></div>',
    /^button "Pay" .* covered by div#promo /,
  ],
  'pale text': [
    '<p class=note style="color:#ddd">per month</p>',
    /^p\.note "per month" \[e\d+\] has a contrast of 1\.3:1 \(#dddddd on #ffffff\), and needs 4\.5:1$/,
  ],
  'translucent text on a dark card, in another colour space': [
    '<div style="background:oklch(0.2 0 0)"><h1 style="color:#fff;opacity:.2">Title</h1></div>',
    /^h1 "Title" .* needs 3:1/,
  ],
  'dark text on a dark gradient': [
    '<p style="background:linear-gradient(#000,#223)">Night</p>',
    /^p "Night" .* contrast/,
  ],
  'dark text on a dark sibling': [
    '<div style="position:relative"><div style="position:absolute;inset:0;background:#111"></div><p style="position:relative">Night</p></div>',
    /#000000 on #111111/,
  ],
  'a value as white as its field': [
    '<input aria-label=City value=Oslo style="color:#fff">',
    /^input "City" .* contrast of 1:1/,
  ],
  'pale text in a shadow root': [
    '<div><template shadowrootmode=open><b style="color:#eee">Inside</b></template></div>',
    /^b "Inside"/,
  ],
  'a missing image': [
    '<img src=/gone.png alt=Logo>',
    /^the image of img "Logo" .* is broken: http.*gone\.png did not load/,
  ],
  'a missing font': [
    '<style>@font-face{font-family:Brand;src:url(/gone.woff2)}</style><h1 style="font-family:Brand,serif">Hello</h1>',
    /^the font "Brand" of h1 "Hello"/,
  ],
  'a button with no name': ['<button class=close></button>', /^button\.close \[e\d+\]: .*\(button-name\)$/],
};

/** Each looks like a fault to a naive check. */
export const INTENDED: Record<string, string> = {
  'an ellipsis': `<p style="width:90px;white-space:nowrap;overflow:hidden;text-overflow:ellipsis"><b>${LONG}</b></p>`,
  'a line clamp': `<p style="width:150px;overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2">${LONG}</p>`,
  'a box that scrolls': `<pre tabindex=0 style="width:200px;overflow:auto">${LONG}</pre><p tabindex=0 style="width:99px;height:40px;overflow:auto">${LONG}</p><p>After</p>`,
  'a carousel with a slide peeking in': `<div style="width:500px;overflow:hidden"><div style="display:flex">${cards('width:200px')}</div></div>`,
  'a carousel that has moved': `<div style="width:500px;overflow:hidden"><div style="display:flex;transform:translateX(-300px)">${cards('width:500px')}</div></div>`,
  'a marquee': `<style>@keyframes m{to{margin-left:-99px}}</style><div style="width:200px;overflow:hidden"><p style="white-space:nowrap;animation:m 9s infinite">${LONG}</p></div>`,
  'a preview with "Read more"': `<p style="width:200px;max-height:50px;overflow:hidden">${LONG}</p><button>Read more</button>`,
  'a tight line height': '<h1 style="line-height:1;overflow:hidden;width:200px">Typography is a joy</h1>',
  'text for screen readers': `<span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">${LONG}</span><a href=#m style="position:absolute;left:-9999px;color:#eee">Skip</a><p>Shown</p>`,
  'a closed accordion and details': `<div style="height:0;overflow:hidden">${LONG}</div><details><summary>More</summary>${LONG}<p>${LONG}</p></details><p>After</p>`,
  'a sticky header over scrolled content': `<header style="position:sticky;top:0;height:60px;background:#fff">Shop</header><button>Buy</button><p>${LONG}</p>${BELOW}<img alt="" src=data:, onerror="this.remove();scrollTo(0,55)">`,
  'an open menu with a role':
    '<div role=menu style="position:absolute;background:#fff"><div role=menuitem>Rename the file</div></div><button>Under it</button>',
  'an open menu with no role':
    '<div style="position:absolute;background:#fff;width:200px"><a href=/a>Rename the file</a></div><a href=/b>Under the list</a>',
  'a dialog over its backdrop': `<button>Behind</button><p>${LONG}</p><div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;top:0;background:#fff;padding:30px">Sure? <button>Yes</button></div>`,
  'a shut drawer':
    '<nav style="position:fixed;right:0;width:300px;transform:translateX(100%)"><a href=/a>Account</a></nav><p>Page</p>',
  'a floating label and a drawn checkbox':
    '<div style="position:relative"><input id=f><label for=f style="position:absolute;inset:0">Name</label></div><label style="position:relative"><input type=checkbox><i style="position:absolute;inset:0 auto 0 0;width:20px;background:#00f"></i>Agree</label>',
  "an editor's own field under its text":
    '<div style="position:relative"><div role=textbox aria-label=Code tabindex=0 style="position:absolute;width:99px;height:19px"></div><pre style="position:relative">let a = 1</pre></div>',
  'white text with a dark shadow': '<p style="color:#fff;text-shadow:0 0 2px #000">Outlined</p>',
  'white text on a picture':
    '<div style="position:relative"><canvas style="position:absolute"></canvas><p style="position:relative;color:#fff">Caption</p></div>',
  'white text on a pseudo-element':
    '<style>.pill::before{content:"";position:absolute;inset:0;background:#000;z-index:-1}</style><p class=pill style="position:relative;color:#fff">New</p>',
  'a clear header over a dark hero':
    '<header style="position:fixed;color:#fff;z-index:1">Brand</header><div style="height:200px;background:#000"></div>',
  'text over a fixed backdrop': `<div style="position:fixed;inset:0;z-index:-1;background:#000"></div>${BELOW}<p style="color:#fff">Far down</p>`,
  'gradient text':
    '<h1 style="background:linear-gradient(#000,#00f);background-clip:text;color:transparent">Bright</h1>',
  'a disabled button and a separator':
    '<button disabled style="color:#ccc">Send</button><span style="color:#eee">|</span>',
  'text that is fading in': '<style>@keyframes f{from{opacity:.1}}</style><p style="animation:f 60s">Arriving</p>',
  'a fallback font that is not installed':
    '<style>@font-face{font-family:Spare;src:local(Nothing)}</style><p style="font-family:Unknown,Spare,serif">Hello</p>',
};
