say(`${text("#position")}, few elements: ${all("*").length < 1000}`);
click("#sort-share");
say(`heaviest: ${text("#rows td")}`);
click("#next");
say(`${text("#position")}: ${text("#rows td")}`);
filter("f1234");
say(text("#position"));
