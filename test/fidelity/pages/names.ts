const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';

/** Every step of the accessible-name algorithm, and every native control. */
export const names = async () => ({
  '/': `<title>Names</title>
    <style>
      .before::before { content: "Step " } .after::after { content: " now" } .attr::before { content: attr(data-n) ": " }
      .alt::before { content: "★" / "Favourite " } .silent::before { content: "★" / "" } .block::after { content: "below"; display: block }
      .quote::before { content: "\\"a\\" \\\\ " } .picture::before { content: url(${PIXEL}) }
    </style>
    <span id="first">First</span><span id="second">second</span><span id="gone" hidden>Hidden <b>label</b></span>
    <span id="partly">Partly <span hidden>not</span> shown</span><span id="chain" aria-labelledby="first">Chain</span>
    <span id="labelled" aria-label="From label">From text</span><span id="empty"></span>
    <button aria-labelledby="first second">x</button> <button aria-labelledby="gone">x</button>
    <button aria-labelledby="partly">x</button> <button aria-labelledby="chain">x</button>
    <button aria-labelledby="labelled">x</button> <button aria-labelledby="missing">Fallback</button>
    <button aria-labelledby="empty">Own text</button>
    <button id="self" aria-label="Delete" aria-labelledby="self first">x</button>
    <button id="own" aria-labelledby="own second">Own</button>
    <button aria-label="  ">Blank label</button> <button aria-label=" Spaced   out ">x</button>
    <button title="From title"></button> <button title="Unused">From content</button>
    <button><span><b>Nes</b>ted</span> <i>spans</i></button> <button><div>Two</div><div>blocks</div></button>
    <button>Line<br>break</button> <button><span style="display: inline-block">In</span><span style="display: inline-block">blocks</span></button>
    <button><span style="display: contents">Con</span>tents</button> <button style="display: flex"><span>Flex</span><span>items</span></button>
    <button>Seen <span hidden> unseen</span><span aria-hidden="true"> ×</span><span style="visibility: hidden"> gone <b style="visibility: visible">back</b></span></button>
    <button><img src="${PIXEL}" alt="Print"></button> <button>Go<img src="${PIXEL}" alt="right">now</button>
    <button><img src="${PIXEL}" title="Titled image"></button> <button><img src="${PIXEL}" alt="">Plain</button>
    <button><img src="${PIXEL}" alt="Unused" role="presentation">Decorated</button>
    <button><svg width="9" height="9"><title>Zoom</title></svg></button> <button><svg width="9" height="9" role="img" aria-label="Pan"></svg></button>
    <button><svg width="40" height="20"><desc>Unused</desc><text y="12">Drawn</text></svg></button>
    <button>Add<span aria-label="to cart">+</span></button> <button><i title="Child title"></i></button> <button><span aria-labelledby="first">x</span> place</button>
    <button class="before after">one</button> <button class="attr" data-n="7">Seven</button> <button class="alt">film</button>
    <button class="silent">Star</button> <button class="block">Above</button> <button class="quote">b</button> <button class="picture">Pictured</button>
    <button><span class="before">two</span></button> <button style="text-transform: uppercase">shout</button>
    <button>No&nbsp;break</button> <button>Say "hi" \\ there</button> <button>Привет 👋</button> <button><style>b {}</style><script>0</script>Clean</button>
    <a href="#a"><h3>Heading</h3><p>and text</p></a> <a href="#b" title="Only title"><img src="${PIXEL}" alt="" width="9" height="9"></a>
    <a href="#c"><ul><li>One<li>Two</ul></a> <a href="#d"><table><tr><td>Cell<td>mate</table></a> <a>No address</a>
    <a href="#e"><code>str</code>.<em>join</em>()</a> <a href="#f">Wo<wbr>rd</a> <a href="#g"><abbr title="HyperText">HT</abbr></a>
    <a href="#h" role="button">Link as button</a> <a href="#i" role="presentation">Still a link</a> <a href="#j" role="doc-noteref">1</a>
    <div role="wrong button" tabindex="0">Second role</div> <div role="BUTTON" tabindex="0">Upper role</div>
    <svg width="60" height="20"><a href="#k"><text y="12">In a drawing</text></a></svg>
    <img src="${PIXEL}" usemap="#map" width="20" height="20" alt="Plan"><map name="map"><area href="#l" alt="Kitchen" shape="rect" coords="0,0,9,9"></map>

    <label for="a">By id</label><input id="a"> <label>Around <input></label> <label for="b">One</label><input id="b"><label for="b">two</label>
    <label for="c" hidden>Hidden label</label><input id="c" placeholder="Placeholder wins"> <label for="d">Unused</label><input id="d" aria-label="Label wins">
    <input title="Title" placeholder="Unused"> <input placeholder="Placeholder"> <div role="textbox" contenteditable aria-placeholder="Write here"></div>
    <label for="e" aria-label="Label of a label">x</label><input id="e"> <label>Required<span aria-hidden="true">*</span><input required></label>
    <label><input type="checkbox"> Flash <input aria-label="times" value="3"> times</label>
    <label><input type="checkbox" checked> Every <select aria-label="unit"><option>day<option selected>week</select></label>
    <label><input type="radio"> Volume <span role="slider" tabindex="0" aria-label="level" aria-valuenow="4" aria-valuetext="loud">o</span></label>
    <label><input type="checkbox"> Accept the <a href="#terms">terms</a></label> <label for="f">Labelled button</label><button id="f">x</button>
    <input type="submit"> <input type="reset"> <input type="button" value="Value"> <input type="submit" value="Send" title="Unused">
    <input type="image" src="${PIXEL}" alt="Picture button"> <input type="image" src="${PIXEL}" title="Picture title">
    <input type="email" aria-label="Email"> <input type="tel" aria-label="Phone"> <input type="url" aria-label="Site"> <input type="search" aria-label="Search">
    <input type="number" aria-label="Count" value="2"> <input type="range" aria-label="Level"> <input type="password" aria-label="Password">
    <input list="towns" aria-label="Town"><datalist id="towns"><option>Oslo</datalist> <textarea aria-label="Story">Once</textarea>
    <input type="file" aria-label="Photo"> <input type="date" aria-label="Day"> <input type="time" aria-label="Hour"> <input type="color" aria-label="Ink">
    <select aria-label="Many" multiple><option selected>Red<option disabled>Green<optgroup label="Cold"><option label="Blue">b</optgroup></select>
    <details><summary>Closed</summary><button>Never seen</button></details> <details open><summary>Open</summary><button>Inside</button></details>

    <div role="checkbox" tabindex="0" aria-checked="mixed">Mixed</div> <div role="switch" tabindex="0" aria-checked="true">On</div>
    <button aria-pressed="true">Pressed</button> <button aria-pressed="false">Released</button> <button aria-expanded="true" aria-haspopup="menu">Expanded</button>
    <div aria-disabled="true"><button>Disabled from above</button></div> <fieldset disabled><legend><button>In the legend</button></legend><input aria-label="Fenced"></fieldset>
    <div role="listbox" aria-label="Pets"><div role="option" aria-selected="true">Cat</div><div role="option" aria-selected="false">Dog</div></div>
    <div role="menu"><div role="menuitemradio" aria-checked="true">Small</div><div role="menuitem">More<div role="menu"><div role="menuitem">Deeper</div></div></div></div>
    <ul role="tree"><li role="treeitem" aria-expanded="true">Folder<ul role="group"><li role="treeitem">File</ul></ul>
    <div role="combobox" tabindex="0" aria-expanded="false" aria-label="Country">Peru</div> <div role="spinbutton" tabindex="0" aria-label="Age" aria-valuenow="9">9</div>
    <button style="display: contents">No box</button> <div inert><button>Inert</button></div>
    <div id="host"><template shadowrootmode="open"><span id="first">Inner</span><button aria-labelledby="first">x</button><button><slot>Unused</slot> and <slot name="none">default</slot></button></template>Slotted</div>`,
});
