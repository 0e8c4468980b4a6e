alias("megnézem", "assert");
