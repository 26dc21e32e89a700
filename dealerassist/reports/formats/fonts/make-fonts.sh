#!/bin/bash
# Makes the fonts in this folder. They are checked in, so run this only to take a newer release or add a script.
#
#   apt-get install fonts-noto-core fonts-noto-cjk xz-utils
#   pip install afdko    # Adobe's font tools, which bring fonttools and otf2ttf
#
# The checked-in files came from Debian 12 (fonts-noto-core 20201225-1, fonts-noto-cjk 1:20220127+repack1-1),
# with afdko 5.0.1 and fonttools 4.69.1. Their licence is in OFL.txt.
set -euo pipefail
system_fonts=$(realpath "${1:-/usr/share/fonts}")
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# Keeps every character and the copyright notice. Drops hints and layout tables, which the reports do not use.
slim() {
    fonttools subset "$@" --unicodes='*' --name-IDs='*' --notdef-outline --no-hinting \
        --drop-tables+=GSUB,GPOS,GDEF,BASE,VORG,vhea,vmtx
}

slim "$system_fonts/truetype/noto/NotoSans-Regular.ttf" --output-file=NotoSans.ttf
slim "$system_fonts/truetype/noto/NotoSansDevanagari-Regular.ttf" --output-file=NotoSansDevanagari.ttf

# Every font in this collection has the same characters. Number 2 draws them in mainland China's style.
slim "$system_fonts/opentype/noto/NotoSansCJK-Regular.ttc" --font-number=2 --output-file=cjk.otf
# ReportLab embeds only TrueType outlines.
otf2ttf --max-error 3 --post-format 3 --output cjk.ttf cjk.otf
# A grid of 256 units in place of 1,000 makes the file smaller. In a report's rows, one unit is under 0.01 mm.
fonttools ttLib.scaleUpem cjk.ttf 256 --output-file NotoSansCJK.ttf

xz Noto*.ttf
mv Noto*.ttf.xz "$here"
