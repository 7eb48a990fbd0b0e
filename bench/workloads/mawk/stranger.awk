# What everyday.awk never uses: functions, substitution, match, changed fields,
# a pattern as separator, deletion, and mathematics.
function gcd(a, b) { return b ? gcd(b, a % b) : a }
BEGIN { FS = "[][ \"]+"; OFS = "," }
{
  gsub(/[aeiou]+/, "<&>", $4)
  sub(/\.[0-9]+$/, ".x", $1)
  if (match($4, /(st|tr|ch)<[a-z]*>/)) $3 = toupper(substr($4, RSTART, RLENGTH))
  $5 = sprintf("%x:%.2e", gcd($NF, 5040), exp(sin(NR)) * log($NF + 1) ^ 2)
  if (($1, $6) in recent) delete recent[$1, $6]
  else recent[$1, $6] = index($0, "<e>")
  if (NR % 7 == 0) print
}
