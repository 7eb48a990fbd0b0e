// Regular expressions, JSON, dates, exceptions and eval, on a web server's log.
// Usage: mujs stranger.js LOG
var pattern = /^((?:\d+\.){3}\d+) \[(.*?)\] "(GET|PUT) (\S+) [^"]*" (\d+) (\d+)$/;

read(scriptArgs[0]).split("\n").forEach(function (line) {
  try {
    var match = pattern.exec(line);
    var record = JSON.parse(JSON.stringify({
      day: new Date(match[2] + "T00:00:00Z").toISOString(),
      path: encodeURIComponent(match[4].replace(/[aeiou]+/g, function (vowels) {
        return vowels.toUpperCase();
      })),
      size: eval("(" + match[6] + " / 1024).toFixed(2)")
    }, null, 2));
    if (match[5] !== "200") throw new RangeError(match[5]);
    print(Object.keys(record).sort().map(function (key) { return record[key]; }));
  } catch (error) {
    print(error.name);
  }
});
