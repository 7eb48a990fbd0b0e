say(`title: ${document.title}`);
say(`summary: ${text("#summary")}`);
say(`curves: ${all("#curve polyline").length}, bars: ${all(".bar:has(span)").length}, ` +
    `not numbers: ${all("section").some(part => /NaN|undefined/.test(part.innerHTML))}, ` +
    `injected: ${all("img, b").length}`);
click("#sort-name");
for (const {cells} of all("#rows tr")) say(`${cells[0].textContent} | ${cells[2].textContent}`);
click("#sort-name");
say(`reversed: ${text("#rows td")}`);
filter("CHECKSUM");
say(`filtered: ${text("#position")}`);
click("#rows button");
const colours = new Set(all("#graph rect").map(box => box.getAttribute("fill")));
say(`${text("#function-name")}, colours: ${colours.size}, ` +
    `edges between parts: ${all("#graph path[stroke-dasharray='4 3']").length}`);
