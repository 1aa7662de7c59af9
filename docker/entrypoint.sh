#!/bin/sh
# Uses the card library in the volume, once one has been imported.
if [ -z "$WEISS_CARDS" ] && [ -e /data/cards.lib ]; then
  export WEISS_CARDS=/data/cards.lib
fi
exec "$@"
