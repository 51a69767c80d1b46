#!/bin/sh
# Needs a JDK, 11 or later, and Gson. GSON names Gson's jar, by default Debian's.
exec java -cp "${GSON:-/usr/share/java/gson.jar}" "$(dirname "$0")/Bot.java"
