// After Jimenez's SMAA 1x, in three passes: EDGES, WEIGHTS, then the blend. The areas are worked
// out here, not read from a table, and diagonals get no search of their own.
uniform sampler2D source;
uniform sampler2D second;
out vec4 colour;

vec4 at(sampler2D map, ivec2 pixel) {
    return texelFetch(map, clamp(pixel, ivec2(0), textureSize(map, 0) - 1), 0);
}

#if defined(EDGES)
uniform float threshold;

float contrast(ivec2 pixel, ivec2 step) {
    vec3 difference = abs(at(source, pixel).rgb - at(source, pixel + step).rgb);
    return max(difference.r, max(difference.g, difference.b));
}

// Red is an edge on the pixel's left, green one below it. A much stronger one nearby masks it.
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), x = ivec2(1, 0), y = ivec2(0, 1);
    vec2 own = vec2(contrast(pixel, -x), contrast(pixel, -y));
    vec2 nearby = max(vec2(contrast(pixel, x), contrast(pixel, y)), vec2(contrast(pixel - x, -x), contrast(pixel - y, -y)));
    nearby = max(nearby, own);
    colour = vec4(step(max(threshold, 0.5 * max(nearby.x, nearby.y)), own), 0.0, 0.0);
}
#elif defined(WEIGHTS)
uniform int steps;

// How many pixels the edge goes on for, and which way it turns there: 1 to this pixel's side,
// -1 to the other, 0 neither or both. `channel` is the edge's own.
vec2 end_of_edge(ivec2 pixel, ivec2 along, int way, int channel) {
    for (int count = 0; count < steps; count++) {
        ivec2 border = pixel + along * (way * count + max(way, 0));
        vec2 crossing = vec2(at(second, border)[1 - channel], at(second, border - along.yx)[1 - channel]);
        if (crossing != vec2(0.0) || at(second, pixel + along * way * (count + 1))[channel] == 0.0) {
            return vec2(float(count), crossing.x - crossing.y);
        }
    }
    return vec2(float(steps), 0.0);
}

// The true outline runs from the middle of the turn at one end to the middle of the edge. This
// gives the area between the two: on this pixel's side, then on the other.
vec2 areas(ivec2 pixel, ivec2 along, int channel) {
    if (at(second, pixel)[channel] == 0.0) return vec2(0.0);
    vec2 back = end_of_edge(pixel, along, -1, channel), ahead = end_of_edge(pixel, along, 1, channel);
    float half_length = 0.5 * (back.x + ahead.x + 1.0);
    vec2 from = vec2(back.x, ahead.x), to = min(from + 1.0, half_length);
    vec2 area = max(to - from, 0.0) * 0.5 * (1.0 - 0.5 * (from + to) / half_length) * vec2(back.y, ahead.y);
    return vec2(dot(max(area, 0.0), vec2(1.0)), dot(max(-area, 0.0), vec2(1.0)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    colour = vec4(areas(pixel, ivec2(0, 1), 0), areas(pixel, ivec2(1, 0), 1));
}
#else
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), x = ivec2(1, 0), y = ivec2(0, 1);
    vec4 own = at(second, pixel);
    vec2 sideways = vec2(own.x, at(second, pixel + x).y), upright = vec2(own.z, at(second, pixel + y).w);
    bool is_sideways = max(sideways.x, sideways.y) > max(upright.x, upright.y);
    vec2 shares = is_sideways ? sideways : upright;
    ivec2 way = is_sideways ? x : y;
    vec3 neighbours = shares.x * at(source, pixel - way).rgb + shares.y * at(source, pixel + way).rgb;
    colour = vec4(at(source, pixel).rgb * (1.0 - shares.x - shares.y) + neighbours, 1.0);
}
#endif
