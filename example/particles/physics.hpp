// Soft discs in a square with walls. A cell has the side 1, and so has the range of the force.
#pragma once

#include <suri/suri.hpp>

#include <random>
#include <vector>

namespace example {

struct alignas(16) Particle {
    float x;
    float y;
    float vx;
    float vy;
};

struct Force {
    /// That of `other` on `own`. A particle has none on itself.
    SURI_FN void add(Particle const& own, Particle const& other) {
        float const dx = own.x - other.x;
        float const dy = own.y - other.y;
        float const strength = suri::max(1 - (dx * dx + dy * dy), 0.0F);
        x += strength * dx;
        y += strength * dy;
    }

    float x = 0;
    float y = 0;
};

struct Square {
    /// With about three particles in a cell.
    static Square around(suri::Index particles) { return {static_cast<int>(suri::sqrt(particles / 3)) + 1}; }

    SURI_FN int cellAlong(float position) const { return suri::clamp(static_cast<int>(position), 0, side - 1); }
    SURI_FN int cellOf(Particle const& particle) const { return cellAlong(particle.y) * side + cellAlong(particle.x); }

    SURI_FN Particle moved(Particle particle, Force const& force) const {
        advance(particle.x, particle.vx, force.x);
        advance(particle.y, particle.vy, force.y);
        return particle;
    }

    std::vector<Particle> randomParticles(suri::Index count) const {
        std::mt19937 engine{1};
        std::uniform_real_distribution<float> position{0, static_cast<float>(side)};
        std::normal_distribution<float> velocity;
        std::vector<Particle> particles(static_cast<std::size_t>(count));
        for (Particle& particle : particles)
            particle = {position(engine), position(engine), velocity(engine), velocity(engine)};
        return particles;
    }

    int side; ///< In cells.

private:
    SURI_FN void advance(float& position, float& velocity, float force) const {
        constexpr float timeStep = 0.05F;
        if (position < 0 || position > static_cast<float>(side))
            velocity = suri::copysign(velocity, -position);
        velocity += timeStep * force;
        position += timeStep * velocity;
    }
};

/// Whether a sample of the particles moved as the forces of all pairs say. Particle i of `after` was
/// `before[order[i]]`.
inline bool movedRightly(Square square, std::vector<Particle> const& before, std::vector<Particle> const& after,
                         std::vector<int> const& order) {
    for (std::size_t i = 0; i < after.size(); i += after.size() / 200 + 1) {
        Particle const& own = before[order[i]];
        Force force;
        for (Particle const& other : before)
            force.add(own, other);
        Particle const expected = square.moved(own, force);
        if (!(suri::hypot(after[i].vx - expected.vx, after[i].vy - expected.vy) < 1e-4F &&
              suri::hypot(after[i].x - expected.x, after[i].y - expected.y) < 1e-3F))
            return false;
    }
    return true;
}

} // namespace example
