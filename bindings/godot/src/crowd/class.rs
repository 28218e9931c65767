//! The properties, methods and signals that both crowds have.

/// The class must also have `fn placement(&self)`.
macro_rules! crowd_class {
    (
        $(#[$($doc:tt)*])*
        $class:ident: $base:ident, $interface:ident, $notification:ident,
        under $parent:ident, with $floats:tt floats;
        fields { $($fields:tt)* }
    ) => {
        $(#[$($doc)*])*
        ///
        /// Give it a `multimesh` of its own, with a mesh, and fill it with `add` or `spread`.
        /// Follower i is instance i. The crowd sets the number of instances and their transforms,
        /// and leaves colours and custom data to you.
        /// Distances and speeds are in the curve's own space.
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// A path to follow in place of the parent's curve. With one, any parent will do.
            #[export]
            #[var(set)]
            custom_path: Option<Gd<ArcwayPath>>,
            /// How far each follower has come, counting laps. Its size is the size of the crowd.
            #[export]
            #[var(get, set)]
            travels: PhantomVar<PackedFloat64Array>,
            /// Each follower's speed, of either sign. Missing ones are zero, and extra ones add
            /// followers.
            #[export]
            #[var(get, set)]
            speeds: PhantomVar<PackedFloat64Array>,
            /// Each follower's offset to the right of the path. Missing ones are zero, and extra
            /// ones add followers.
            #[export]
            #[var(get, set)]
            lanes: PhantomVar<PackedFloat64Array>,
            /// What followers do at the ends: one of the `WRAP_` constants.
            #[export(enum = (Auto, Clamp, Loop, PingPong))]
            #[var(set)]
            #[init(val = Self::WRAP_LOOP)]
            wrap: i64,
            /// Keeps followers facing along the path. Otherwise each faces the way it is going.
            #[export]
            face_tangent: bool,
            $($fields)*
            /// Distances, in any order, at which to emit `marker_crossed`.
            #[export]
            #[var(set)]
            markers: PackedFloat64Array,
            /// When it moves: one of the `PROCESS_CALLBACK_` constants.
            #[export(enum = (Physics, Idle, Manual))]
            #[var(set)]
            #[init(val = clock::IDLE)]
            process_callback: i64,
            members: Members,
            sorted_markers: Markers,
            link: Option<Link>,
            instances: Instances,
            redraw_queued: bool,
            complaint: Complaint,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Loops on a closed path, and stops at the ends of an open one.
            #[constant]
            const WRAP_AUTO: i64 = 0;
            /// Stops at the ends.
            #[constant]
            const WRAP_CLAMP: i64 = 1;
            /// Goes on from the other end.
            #[constant]
            const WRAP_LOOP: i64 = 2;
            /// Turns back at each end.
            #[constant]
            const WRAP_PING_PONG: i64 = 3;
            /// Moves on each physics tick.
            #[constant]
            const PROCESS_CALLBACK_PHYSICS: i64 = clock::PHYSICS;
            /// Moves on each drawn frame.
            #[constant]
            const PROCESS_CALLBACK_IDLE: i64 = clock::IDLE;
            /// Moves only when `advance` is called.
            #[constant]
            const PROCESS_CALLBACK_MANUAL: i64 = clock::MANUAL;

            /// A follower has moved over `markers[marker]`. `direction` is 1 towards the end of the
            /// path and -1 towards its start. A handler may add and remove followers.
            #[signal]
            fn marker_crossed(follower: i64, marker: i64, direction: i64);

            /// A follower has moved to either end. A handler may add and remove followers.
            #[signal]
            fn end_reached(follower: i64);

            /// Moves everyone on by `delta` seconds, updates the `multimesh` and emits signals.
            #[func(gd_self)]
            fn advance(mut this: Gd<Self>, delta: f64) {
                this.bind_mut().step(delta);
                while this.is_instance_valid() {
                    let Some((follower, event)) = this.bind_mut().members.next_event() else { return };
                    match event {
                        Event::Marker { index, direction } => {
                            this.emit_signal("marker_crossed", vslice![follower, index, direction])
                        }
                        Event::End => this.emit_signal("end_reached", vslice![follower]),
                    };
                }
            }

            /// Adds a follower and returns its index, or -1 if a number is not finite.
            #[func]
            fn add(&mut self, travel: f64, speed: f64, #[opt(default = 0.0)] lane: f64) -> i64 {
                let checked = finite("travel", travel).and(finite("speed", speed));
                if reported(checked.and(finite("lane", lane))).is_none() {
                    return -1;
                }
                self.refresh();
                let values = self.members.columns().into_iter().zip([travel, speed, lane]);
                values.for_each(|(column, value)| column.push(value));
                self.resized();
                self.get_count() - 1
            }

            /// Removes a follower. The last one takes its index, with its colour and custom data.
            #[func]
            fn remove(&mut self, follower: i64) -> Outcome<()> {
                let follower = self.members.index(follower)?;
                self.members.remove(follower);
                if let Some(mut multimesh) = self.base().get_multimesh() {
                    move_extras(&mut multimesh, self.members.count() as i32, follower as i32);
                }
                self.resized();
                Ok(())
            }

            /// Removes every follower.
            #[func]
            fn clear(&mut self) {
                self.members.resize(0);
                self.resized();
            }

            /// Replaces the crowd with `count` followers, evenly spaced and all at `speed`.
            #[func]
            fn spread(&mut self, count: i64, speed: f64) -> Outcome<()> {
                let (count, speed) = (index("count", count, MAX_COUNT + 1)?, finite("speed", speed)?);
                self.refresh();
                let gap = self.followed()?.length() / count as f64;
                self.members = Members {
                    travels: (0..count).map(|follower| follower as f64 * gap).collect(),
                    speeds: vec![speed; count],
                    lanes: vec![0.0; count],
                    ..Members::default()
                };
                self.resized();
                Ok(())
            }

            /// The number of followers.
            #[func]
            fn get_count(&self) -> i64 {
                self.members.count() as i64
            }

            /// How far one follower has come, counting laps.
            #[func]
            fn get_follower_travel(&mut self, follower: i64) -> Outcome<f64> {
                self.refresh();
                Ok(self.members.travels[self.members.index(follower)?])
            }

            /// Puts one follower elsewhere. This is a jump, which emits no signals.
            #[func]
            fn set_follower_travel(&mut self, follower: i64, travel: f64) -> Outcome<()> {
                let follower = self.members.index(follower)?;
                self.refresh();
                self.members.travels[follower] = finite("travel", travel)?;
                self.members.events.remove(&follower);
                self.queue_redraw();
                Ok(())
            }

            /// One follower's speed.
            #[func]
            fn get_follower_speed(&self, follower: i64) -> Outcome<f64> {
                Ok(self.members.speeds[self.members.index(follower)?])
            }

            /// Changes one follower's speed.
            #[func]
            fn set_follower_speed(&mut self, follower: i64, speed: f64) -> Outcome<()> {
                let follower = self.members.index(follower)?;
                self.members.speeds[follower] = finite("speed", speed)?;
                Ok(())
            }

            /// The path being followed, for queries, or `null` if there is none.
            #[func]
            fn get_baked_path(&mut self) -> Option<Gd<ArcwayPath>> {
                self.refresh();
                ArcwayPath::holding(self.followed().ok()?)
            }

            #[func]
            fn set_custom_path(&mut self, path: Option<Gd<ArcwayPath>>) {
                self.custom_path = path;
                self.queue_redraw();
            }

            #[func]
            fn get_travels(&self) -> PackedFloat64Array {
                let mut travels = PackedFloat64Array::from(self.members.travels.as_slice());
                let link = self.link.as_ref().filter(|_| self.custom_path.is_none());
                if let Some(change) = link.and_then(Link::change) {
                    carry(travels.as_mut_slice(), &change, WRAPS[self.wrap as usize]);
                }
                travels
            }

            #[func]
            fn set_travels(&mut self, travels: PackedFloat64Array) {
                self.refresh();
                self.members.travels = travels.to_vec();
                self.members.resize(travels.len());
                self.resized();
            }

            #[func]
            fn get_speeds(&self) -> PackedFloat64Array {
                self.members.speeds.as_slice().into()
            }

            #[func]
            fn set_speeds(&mut self, speeds: PackedFloat64Array) {
                self.members.assign(|members| &mut members.speeds, speeds.as_slice());
                self.resized();
            }

            #[func]
            fn get_lanes(&self) -> PackedFloat64Array {
                self.members.lanes.as_slice().into()
            }

            #[func]
            fn set_lanes(&mut self, lanes: PackedFloat64Array) {
                self.members.assign(|members| &mut members.lanes, lanes.as_slice());
                self.resized();
            }

            #[func]
            fn set_wrap(&mut self, wrap: i64) {
                if reported(chosen("wrap", wrap, &WRAPS)).is_some() {
                    self.wrap = wrap;
                    self.queue_redraw();
                }
            }

            #[func]
            fn set_markers(&mut self, markers: PackedFloat64Array) {
                if let Some(sorted) = reported(Markers::new(markers.as_slice())) {
                    (self.markers, self.sorted_markers) = (markers, sorted);
                }
            }

            #[func]
            fn set_process_callback(&mut self, callback: i64) {
                clock::choose(&mut self.process_callback, callback);
                let callback = self.process_callback;
                clock::run(&mut self.base_mut(), callback, true);
            }

            #[func]
            fn _arcway_curve_changed(&mut self) {
                if self.link.as_mut().is_some_and(Link::invalidate) {
                    self.queue_redraw();
                }
            }

            #[func]
            fn _arcway_redraw(&mut self) {
                if self.redraw_queued {
                    self.step(0.0);
                }
                self.base_mut().update_configuration_warnings();
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE => {
                        self.link = Link::new::<$parent>(&self.to_gd().upcast());
                        self.refresh();
                        self.set_process_callback(self.process_callback);
                        self.queue_redraw();
                    }
                    $notification::EXIT_TREE => {
                        self.refresh();
                        self.link.take().into_iter().for_each(Link::release);
                    }
                    $notification::INTERNAL_PROCESS | $notification::INTERNAL_PHYSICS_PROCESS => {
                        // Deferred, so that the node is not borrowed while handlers run.
                        let delta = clock::delta(Handle::of_base(&self.base), self.process_callback);
                        self.base_mut().call_deferred("advance", vslice![delta]);
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let mesh = self.base().get_multimesh().and_then(|multimesh| multimesh.get_mesh());
                let advice = || Fault("Nothing is drawn. Set a multimesh that has a mesh.".into());
                warnings([self.followed().err(), mesh.is_none().then(advice)])
            }
        }

        impl $class {
            fn followed(&self) -> Outcome<Arc<Path>> {
                if self.custom_path.is_some() {
                    return ArcwayPath::held("custom_path", self.custom_path.clone());
                }
                Link::followed::<$parent>(self.link.as_ref())
            }

            fn refresh(&mut self) {
                let Some(link) = &mut self.link else { return };
                let Some(change) = link.change() else { return };
                if self.custom_path.is_none() {
                    carry(&mut self.members.travels, &change, WRAPS[self.wrap as usize]);
                }
                link.accept(change);
            }

            fn resized(&mut self) {
                if let Some(mut multimesh) = self.base().get_multimesh() {
                    make_room::<[f32; $floats]>(&mut multimesh, self.members.count());
                }
                self.queue_redraw();
            }

            fn queue_redraw(&mut self) {
                if !std::mem::replace(&mut self.redraw_queued, true) {
                    self.base_mut().call_deferred("_arcway_redraw", &[]);
                }
            }

            fn step(&mut self, delta: f64) {
                self.redraw_queued = false;
                self.refresh();
                let Ok(path) = self.followed() else { return };
                let multimesh = self.base().get_multimesh();
                let signals = ["marker_crossed", "end_reached"];
                let heard = signals.into_iter().any(|signal| self.base().has_connections(signal));
                let before = if heard { self.members.travels.clone() } else { Vec::new() };
                let (wrap, placement) = (WRAPS[self.wrap as usize], self.placement());
                let options = CrowdOptions { wrap, face_tangent: self.face_tangent, placement };
                let crowd = self.members.crowd();
                let outcome =
                    self.instances.advance::<[f32; $floats]>(multimesh, &path, crowd, delta, &options);
                self.complaint.reported(outcome);
                self.members.note_events(&path, wrap, &before, &self.sorted_markers);
            }
        }
    };
}

pub(super) use crowd_class;
