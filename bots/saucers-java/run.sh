#!/bin/sh
# Needs a JDK, 11 or later, and Gson. Unless GSON names its jar, it is where Debian puts it.
exec java -cp "${GSON:-/usr/share/java/gson.jar}" "$(dirname "$0")/Bot.java"
