// After Lottes's FXAA: find the edge through a pixel, walk to its ends, and sample across it by
// as much as a straight line between them would cover.
uniform sampler2D source;  // alpha is brightness
uniform float threshold;
uniform int steps;
in vec2 screen;
out vec4 colour;

float brightness(vec2 place) {
    return textureLod(source, place, 0.0).a;
}

// How far the edge goes, and how the brightness differs where it ends.
vec2 end_of_edge(vec2 start, vec2 way, float level, float contrast) {
    vec2 end = vec2(0.0);
    for (int step = 0; step < steps && abs(end.y) < 0.25 * contrast; step++) {
        end.x += 1.0 + 0.5 * float(step);
        end.y = brightness(start + way * end.x) - level;
    }
    return end;
}

void main() {
    vec2 place = screen * 0.5 + 0.5, texel = 1.0 / vec2(textureSize(source, 0));
    vec2 right = vec2(texel.x, 0.0), up = vec2(0.0, texel.y);
    vec4 own = textureLod(source, place, 0.0);
    vec4 sides = vec4(brightness(place - right), brightness(place + right), brightness(place - up), brightness(place + up));
    float most = max(own.a, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    float range = most - min(own.a, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    colour = vec4(own.rgb, 1.0);
    if (range < max(0.3 * threshold, threshold * most)) return;

    vec4 corners = vec4(brightness(place - texel), brightness(place + right - up), brightness(place - right + up), brightness(place + texel));
    vec3 rows = vec3(corners.x + corners.z - 2.0 * sides.x, corners.y + corners.w - 2.0 * sides.y, sides.z + sides.w - 2.0 * own.a);
    vec3 columns = vec3(corners.x + corners.y - 2.0 * sides.z, corners.z + corners.w - 2.0 * sides.w, sides.x + sides.y - 2.0 * own.a);
    bool is_level = dot(abs(rows), vec3(1.0, 1.0, 2.0)) >= dot(abs(columns), vec3(1.0, 1.0, 2.0));
    vec2 steps_across = (is_level ? sides.zw : sides.xy) - own.a;
    bool is_before = abs(steps_across.x) > abs(steps_across.y);
    float rise = is_before ? steps_across.x : steps_across.y;
    vec2 across = (is_level ? up : right) * (is_before ? -1.0 : 1.0), along = is_level ? right : up;

    vec2 back = end_of_edge(place + 0.5 * across, -along, own.a + 0.5 * rise, abs(rise));
    vec2 ahead = end_of_edge(place + 0.5 * across, along, own.a + 0.5 * rise, abs(rise));
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float covered = nearer.y * rise > 0.0 ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;
    float speck = smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - own.a) / range);
    colour.rgb = textureLod(source, place + across * max(covered, 0.5 * speck * speck), 0.0).rgb;
}
