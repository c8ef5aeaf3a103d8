// The parts share one scope, so that the report stays one file. Each uses only those above it.
{% for part in ["dom", "class", "adjustments", "address", "saving", "answers", "comments", "marking", "settle", "fixes", "student", "summary", "table"] %}
{% include "report/" ~ part ~ ".js" %}

{% endfor %}
followAddress();
