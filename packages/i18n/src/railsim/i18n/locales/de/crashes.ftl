crash-happened = ein unerwarteter Fehler, der an railsim liegt: { $error }
crash-log = Die Einzelheiten stehen in { $file }. Bitte diese Datei der Fehlermeldung beilegen.
crash-replay = Eine Aufzeichnung der Fahrt bis zum Fehler liegt in { $file }
crash-no-replay = Es ließ sich keine Aufzeichnung schreiben: { $reason }
crash-work-kept = Die ungespeicherte Arbeit ist gesichert; der Editor bietet sie beim nächsten Start an.
