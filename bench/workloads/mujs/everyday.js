// Everyday JavaScript on a web server's log: objects, arrays, closures and loops.
// Usage: mujs everyday.js LOG
function Tree(key) {
  this.key = key;
  this.bytes = 0;
  this.left = this.right = null;
}

Tree.prototype.find = function (key) {
  if (key === this.key) return this;
  var side = key < this.key ? "left" : "right";
  if (!this[side]) this[side] = new Tree(key);
  return this[side].find(key);
};

Tree.prototype.each = function (visit) {
  if (this.left) this.left.each(visit);
  visit(this);
  if (this.right) this.right.each(visit);
};

function hash(text) {
  var sum = 0;
  for (var i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) & 0xffff;
  return sum;
}

var hosts = new Tree("10.0.2"), statuses = {}, sizes = [], pages = 0;
read(scriptArgs[0]).split("\n").forEach(function (line) {
  var fields = line.split(" ");
  if (fields.length < 7) return;
  hosts.find(fields[0]).bytes += +fields[6];
  statuses[fields[5]] = (statuses[fields[5]] || 0) + 1;
  sizes.push(+fields[6]);
  pages ^= hash(fields[3]);
});

hosts.each(function (host) { print(host.key, host.bytes); });
for (var status in statuses) print(status, statuses[status]);
var peak = 0;
for (var end = 40; end <= sizes.length; end++) {
  var sum = 0;
  for (var i = end - 40; i < end; i++) sum += sizes[i];
  peak = Math.max(peak, sum / 40);
}
print(pages, peak);
