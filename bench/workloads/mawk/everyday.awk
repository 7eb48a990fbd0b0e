# A traffic report: fields, arrays, comparisons, sums and simple patterns.
{
  hits[$1]++
  bytes[$1] += $NF
  month[substr($2, 2, 7)] += $NF
  if ($NF > largest) { largest = $NF; page = $4 }
}
$6 >= 400 { errors[$6 " " $1]++ }
/ing\.html/ { printf "%s %s %d\n", $1, $4, $NF }
$6 == 200 && length($4) > 24 {
  depth = split($4, parts, "/")
  for (i = 2; i < depth; i++) folders[parts[i]]++
}
END {
  for (host in hits) printf "%-12s %5d %8.1f\n", host, hits[host], bytes[host] / hits[host]
  for (key in month) print key, month[key]
  for (key in errors) print key, errors[key]
  for (key in folders) if (folders[key] > 50) print key, folders[key]
  print NR, page, largest
}
