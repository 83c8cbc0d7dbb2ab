// Drops on a pane. Each cell of a few grids holds one, which appears once the glass is wet enough.
#include "light.glsl"
const int SECTORS = 48;
uniform vec2 water[SECTORS + 1];  // wetness and count of wipes; the last is outside the arc
uniform vec3 arc;                 // the wiper's rest, sweep and length
uniform vec2 pivot;
uniform vec2 flow;                // metres that running drops have come, and the train's speed
in vec3 position;
in vec2 glass;                    // metres right and up
out vec4 colour;

vec4 lots(vec2 cell, float seed) {
    uvec4 n = uvec4(ivec4(cell, seed, 7) + 4096) * 1664525u + 1013904223u;
    n += n.yzxy * n.wxyz;
    n ^= n >> 16u;
    n += n.yzxy * n.wxyz;
    n += n.zwyx * n.yzwz;
    return vec4(n >> 8u) / 16777216.0;
}

vec2 water_at(vec2 place) {
    vec2 arm = place - pivot;
    float off_middle = mod(atan(arm.x, arm.y) - arc.x - 0.5 * arc.y + PI, 2.0 * PI) - PI;
    float share = 0.5 + off_middle / arc.y, reach = length(arm);
    bool is_wiped = share >= 0.0 && share < 1.0 && reach < arc.z && reach > 0.25 * arc.z;
    return water[is_wiped ? int(share * float(SECTORS)) : SECTORS];
}

// A drop is a lens that shows the world upside down: ground above, sky below, and a dark rim.
vec4 drop(vec2 within, float blur, vec3 sky) {
    float radius = length(within), cover = 1.0 - smoothstep(1.0 - blur, 1.0 + blur, radius);
    vec3 seen = mix(0.25 * ground_bounce(), sky, fading(-0.55, 0.45, within.y + 0.15 * within.x));
    seen *= 1.0 - 0.6 * smoothstep(0.65, 1.0, radius);
    seen += sky * fading(0.1, 0.3 + blur, distance(within, vec2(0.15, -0.45)));
    return vec4(seen, 1.0) * 0.8 * cover / (1.0 + blur * blur);
}

vec4 over(vec4 above, vec4 below) {
    return above + below * (1.0 - above.a);
}

void main() {
    vec2 here = water_at(glass);
    float pixel = 0.5 * length(fwidth(glass)), wind = smoothstep(8.0, 40.0, flow.y);
    vec3 sky = (0.6 * horizon + 0.5 * skylight) * (1.0 - underground) + 0.03 * headlight_power / 3.0
        + 0.15 * cab_light + 0.3 * lamplight(position, vec3(0.0, 1.0, 0.0)) + 0.3 * flash;
    colour = vec4(0.6 * sky, 1.0) * 0.12 * here.x;

    for (int layer = 0; layer < 3; layer++) {
        vec2 size = (0.0085 + 0.007 * float(layer * layer) + 0.001 * float(layer)) * vec2(1.0, 1.0 + 0.6 * wind);
        vec2 place = glass / size + 0.37 * float(layer);
        place.y += lots(vec2(floor(place.x), layer), 3.0).x;
        vec2 cell = floor(place);
        // While it rains, each drop is now and then swept off and another lands nearby.
        float life = floor(time * (0.05 + 0.4 * wind) * step(0.01, rainfall) + lots(cell, 99.0).x);
        vec4 lot = lots(cell + 131.0 * float(layer), here.y + 64.0 * mod(life, 64.0));
        float radius = (0.1 + 0.14 * lot.z * lot.z) * (1.0 - 0.1 * float(layer));
        vec2 within = (fract(place) - 0.5 - (lot.xy - 0.5) * (0.9 - 2.0 * radius)) / radius;
        within.x *= 1.0 + 0.15 * within.y;
        colour = over(drop(within, pixel / (radius * size.x), sky) * step(lot.w, 0.6 * here.x - 0.002), colour);
    }

    // Runners keep to wavering lanes, which the wind fans out, and leave a trail.
    float fanned = glass.x + 0.3 * wind * glass.y * (0.6 - glass.x);
    float across = (fanned + 0.003 * sin(41.0 * glass.y + 30.0 * fanned) + 0.0015 * sin(113.0 * glass.y)) / 0.03;
    vec4 lane = lots(vec2(floor(across), 0.0), 5.0);
    float along = (glass.y - flow.x * (1.0 + floor(3.0 * lane.x) / 2.0)) / 0.5 + lane.y;
    vec4 lot = lots(vec2(floor(across), mod(floor(along), 64.0)), 6.0);
    float behind = 0.5 * (flow.y > 9.0 ? 0.97 - fract(along) : fract(along) - 0.03);
    float aside = (fract(across) - 0.3 - 0.4 * lot.x) * 0.03, is_there = step(0.25 + lot.w, here.x);
    float width = 0.0016 * fading(0.0, 0.08 + 0.25 * lot.y, behind) * step(0.0, behind) + 1e-6;
    colour = over(0.6 * is_there * drop(vec2(0.0, aside / width), pixel / width, sky), colour);
    vec2 head = vec2(aside, behind * (flow.y > 9.0 ? -1.0 : 1.0) / (1.4 + wind)) / 0.0035;
    colour = over(is_there * drop(head, pixel / 0.0035, sky), colour);
}
