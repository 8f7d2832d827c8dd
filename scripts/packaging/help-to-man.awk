# Turns the --help of one command into a subsection of the man page.
function roff(text) {
  gsub(/\\/, "\\\\e", text)
  gsub(/-/, "\\\\-", text)
  gsub(/'/, "\\\\(aq", text)
  return "\\&" text
}

sub(/^Usage: /, "") { print ".SS \"" roff($0) "\""; next }
/^$/ { next }
/^Options:$/ { section = "options"; next }
/^Examples?:$/ { section = "example"; print ".PP\n" $0 "\n.RS\n.nf"; next }

section == "options" && match($0, /^ *(-., )?--[^ ]+( [^ ]+)?  /) {
  names = substr($0, 1, RLENGTH)
  $0 = substr($0, RLENGTH + 1)
  gsub(/^ +| +$/, "", names)
  print ".TP\n\\fB" roff(names) "\\fR"
}

{ sub(/^ +/, ""); print roff($0) }

END { if (section == "example") print ".fi\n.RE" }
