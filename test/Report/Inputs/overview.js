for (const part of ["#times-summary", "#fit", "#weak"]) say(text(part));
for (const {cells} of all("#time-rows tr, #fit-rows tr, #weak-rows tr"))
  say([...cells].map(cell => cell.textContent).join(" | "));
click("#sort-share");
for (const {cells} of all("#rows tr")) say(`${cells[5].textContent}: ${cells[9].textContent}`);
